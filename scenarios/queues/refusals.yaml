# yaml-language-server: $schema=../schema.json
version: 1
cases:
  - name: creation
    about: What the documentation rules out for a new queue is refused, and makes no queue.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateQueue, QueueStartingPosition, DeadLetterConfiguration"}
    given: {stream: {mode: ON_DEMAND}}
    variants:
      two-streams:
        with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn}, {StreamARN: $stream.arn}]}
        error: &bad [ValidationException, InvalidArgumentException]
      no-timestamp:
        with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn, StartingPosition: {Type: AT_TIMESTAMP}}]}
        error: *bad
      timestamp-with-latest:
        with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn, StartingPosition: {Type: LATEST, Timestamp: {$now: -1m}}}]}
        error: ValidationException
      timestamp-with-trim-horizon:
        with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn, StartingPosition: {Type: TRIM_HORIZON, Timestamp: {$now: -1m}}}]}
        error: ValidationException
      no-receive-count:
        with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn}], QueueAttributes: {DeadLetterConfiguration: {TargetType: BUILT_IN}}}
        error: *bad
      too-many-tags:
        with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn}], Tags: {$map: {"k${i}": v}, times: 51}}
        error: [ValidationException, InvalidArgumentException, LimitExceededException]
      missing-stream:
        with: {QueueName: $name, StreamConfigurationList: [{StreamARN: "${stream.arn}-absent"}]}
        error: ResourceNotFoundException
    steps:
      - {call: CreateQueue, with: $row.with, error: $row.error}
      - {pages: ListQueues, with: {StreamFilter: [{StreamARN: $stream.arn}]}, expect: {QueueSummaries: []}}

  - name: provisioned-stream
    about: Only an on-demand stream can have a queue.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateQueue"}
    given: {stream: {shards: 1}}
    steps:
      - {call: CreateQueue, with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn}]}, error: *bad}

  - name: name-in-use
    about: A queue's name is unique in the account and region, whatever its stream.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateQueue"}
    given: &queue {stream: {mode: ON_DEMAND}, queue: {}}
    steps:
      - {call: CreateQueue, with: {QueueName: $name, StreamConfigurationList: [{StreamARN: $stream.arn}]}, error: any}
      - {call: CreateStream, with: {StreamName: "${name}-b", StreamModeDetails: {StreamMode: ON_DEMAND}}}
      - active: "${name}-b"
      - {call: CreateQueue, with: {QueueName: $name, StreamConfigurationList: [{StreamARN: "${stream.arn}-b"}]}, error: any}

  - name: update-without-receive-count
    about: An update to BUILT_IN must give MaxReceiveCount too. Refused, it changes nothing.
    tier: complete
    evidence: {grade: documented, source: "API reference: DeadLetterConfiguration"}
    given: *queue
    steps:
      - call: UpdateQueue
        with: {QueueARN: $queue, QueueAttributes: {VisibilityTimeoutSeconds: 5, DeadLetterConfiguration: {TargetType: BUILT_IN}}}
        error: *bad
      - {call: DescribeQueue, with: {QueueARN: $queue}, expect: {QueueDescription: {QueueStatus: ACTIVE, QueueAttributes: {VisibilityTimeoutSeconds: 30}}}}

  - name: missing-queue
    about: Each operation on a queue reports one that does not exist.
    tier: complete
    evidence: {grade: documented, source: "API reference: each queue operation's errors"}
    variants:
      describe: {call: DescribeQueue, with: {QueueARN: &absent "arn:aws:kinesis:${region}:${account}:queue/00000000-0000-4000-8000-00000000abcd"}}
      delete: {call: DeleteQueue, with: {QueueARN: *absent}}
      update: {call: UpdateQueue, with: {QueueARN: *absent, QueueAttributes: {VisibilityTimeoutSeconds: 5}}}
      receive: {call: ReceiveQueueRecords, with: {QueueARN: *absent}}
      receive-dead-letters: {call: ReceiveDeadLetterQueueRecords, with: {QueueARN: *absent}}
    steps:
      - {call: $row.call, with: $row.with, error: ResourceNotFoundException}

  - name: missing-queue-with-entries
    about: With no such queue and a made-up handle, the call or its entry fails for one of the two.
    tier: complete
    evidence: {grade: documented, source: "API reference: each queue operation's errors"}
    variants:
      acknowledge: {call: AcknowledgeQueueRecords, entry: &handle {ReceiptHandle: AAAA}}
      acknowledge-dead-letters: {call: AcknowledgeDeadLetterQueueRecords, entry: *handle}
      restore: {call: RestoreDeadLetterQueueRecords, entry: *handle}
      visibility: {call: UpdateQueueRecordsVisibility, entry: &timed {ReceiptHandle: AAAA, VisibilityTimeoutSeconds: 0}}
      visibility-of-dead-letters: {call: UpdateDeadLetterQueueRecordsVisibility, entry: *timed}
    steps:
      - call: $row.call
        with: {QueueARN: *absent, Entries: [$row.entry]}
        expect: {Successful: []}
        error: [ResourceNotFoundException, InvalidArgumentException]

  - name: other-region
    about: A queue is found only in its own region.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateQueue, ListQueues"}
    given: *queue
    steps:
      - {call: DescribeQueue, with: {QueueARN: $queue}, caller: {region: eu-north-1}, error: any}
      - {pages: ListQueues, caller: {region: eu-north-1}, expect: {QueueSummaries: {$not: {$contains: {QueueName: $name}}}}}
