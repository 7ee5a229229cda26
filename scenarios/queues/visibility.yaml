# yaml-language-server: $schema=../schema.json
version: 1
cases:
  - name: hidden-in-flight
    about: A record that has been received is not delivered again while its timeout runs.
    tier: complete
    evidence: {grade: documented, source: "API reference: ReceiveQueueRecords"}
    given: &queue {stream: {mode: ON_DEMAND}, queue: {}}
    steps:
      - &put {call: PutRecord, with: {StreamName: $name, PartitionKey: k, Data: {$text: job}}}
      - &take {receive: {from: $queue, count: 1}, as: first}
      - &nothing {receive: {from: $queue, for: 2s}, expect: {QueueRecords: []}}

  - name: redelivered
    about: After its timeout a record comes again, with the same id and first-receive time, a new handle and a higher count.
    tier: complete
    evidence: {grade: documented, source: "API reference: ReceiveQueueRecords, QueueRecord"}
    variants:
      timeout-of-the-queue: {queue: {VisibilityTimeoutSeconds: 2}, from: $queue}
      timeout-of-the-receive: {queue: {VisibilityTimeoutSeconds: 600}, from: {QueueARN: $queue, VisibilityTimeoutSeconds: 2}}
      no-timeout: {queue: {}, from: {QueueARN: $queue, VisibilityTimeoutSeconds: 0}}
    given: {stream: {mode: ON_DEMAND}, queue: $row.queue}
    steps:
      - *put
      - {receive: {from: $row.from, count: 1}, as: first}
      - &again
        receive: {from: $queue, count: 1}
        expect:
          QueueRecords:
            - RecordId: $first.QueueRecords.0.RecordId
              FirstReceiveTimestamp: $first.QueueRecords.0.FirstReceiveTimestamp
              ReceiptHandle: {$not: $first.QueueRecords.0.ReceiptHandle}
              ReceiveCount: 2

  - name: thirty-seconds-by-default
    about: Unless a timeout is given, a record is hidden for 30 seconds.
    tier: complete
    evidence: {grade: documented, source: "API reference: QueueAttributes"}
    given: *queue
    steps:
      - *put
      - *take
      - {receive: {from: $queue, for: 27s}, expect: {QueueRecords: []}}
      - *again

  - name: receive-outlasts-the-queue
    about: A receive's own timeout holds when it is longer than the queue's, too.
    tier: complete
    evidence: {grade: documented, source: "API reference: ReceiveQueueRecords"}
    given: &brief {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 1}}
    steps:
      - *put
      - &hold {receive: {from: {QueueARN: $queue, VisibilityTimeoutSeconds: 60}, count: 1}, as: first}
      - &still-nothing {receive: {from: $queue, for: 5s}, expect: {QueueRecords: []}}

  - name: acknowledged
    about: An acknowledged record does not come back when its timeout would have ended.
    tier: complete
    evidence: {grade: documented, source: "API reference: AcknowledgeQueueRecords"}
    given: &short {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 4}}
    steps:
      - *put
      - *take
      - call: AcknowledgeQueueRecords
        with: &by-first {QueueARN: $queue, Entries: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle}]}
        expect: &done {Successful: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle}], Failed: []}
      - *still-nothing

  - name: only-what-is-acknowledged
    about: Acknowledging a record is not a checkpoint. The ones before and after it come back.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateQueue, AcknowledgeQueueRecords"}
    given: *short
    steps:
      - {call: PutRecords, with: {StreamName: $name, Records: {$list: {PartitionKey: k, Data: {$text: "r${i}"}}, times: 4}}}
      - {receive: {from: $queue, count: 4}, as: got}
      - call: AcknowledgeQueueRecords
        with: {QueueARN: $queue, Entries: [{ReceiptHandle: $got.QueueRecords.1.ReceiptHandle}, {ReceiptHandle: $got.QueueRecords.2.ReceiptHandle}]}
        expect: {Successful: {$len: 2}}
      - receive: {from: {QueueARN: $queue, VisibilityTimeoutSeconds: 60}, count: 2}
        expect: {QueueRecords: [{Data: {$text: r0}}, {Data: {$text: r3}}]}

  - name: extended
    about: A longer timeout keeps a record hidden past its first one.
    tier: complete
    evidence: {grade: documented, source: "API reference: UpdateQueueRecordsVisibility"}
    given: *short
    steps:
      - *put
      - *take
      - call: UpdateQueueRecordsVisibility
        with: {QueueARN: $queue, Entries: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle, VisibilityTimeoutSeconds: 60}]}
        expect: *done
      - *still-nothing

  - name: shortened
    about: A new timeout runs from the call and replaces the old. Zero makes the record visible at once.
    tier: complete
    evidence: {grade: documented, source: "API reference: UpdateQueueRecordsVisibility"}
    given: {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 600}}
    variants:
      to-zero: {seconds: 0}
      to-two-seconds: {seconds: 2}
    steps:
      - *put
      - *take
      - call: UpdateQueueRecordsVisibility
        with: {QueueARN: $queue, Entries: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle, VisibilityTimeoutSeconds: $row.seconds}]}
        expect: *done
      - *again

  - name: update-spares-records-in-flight
    about: A queue's new timeout applies to later receives, and not to records that are in flight.
    tier: complete
    evidence: {grade: documented, source: "API reference: UpdateQueue"}
    given: {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 600}}
    steps:
      - *put
      - *take
      - {call: UpdateQueue, with: {QueueARN: $queue, QueueAttributes: {VisibilityTimeoutSeconds: 1}}}
      - active: $queue
      - *nothing
      - {call: PutRecord, with: {StreamName: $name, PartitionKey: k, Data: {$text: later}}}
      - receive: {from: $queue, count: 2}
        expect: {QueueRecords: [{Data: {$text: later}, ReceiveCount: 1}, {Data: {$text: later}, ReceiveCount: 2}]}

  - name: entries-fail-one-by-one
    about: A made-up handle fails its own entry, and the other entry takes effect.
    tier: complete
    evidence: {grade: assumed, source: "API reference: AcknowledgeQueueRecords, which reports each entry but names no cause of failure"}
    given: *short
    variants:
      acknowledge:
        call: AcknowledgeQueueRecords
        entries: [{ReceiptHandle: bWFkZS11cA==}, {ReceiptHandle: $first.QueueRecords.0.ReceiptHandle}]
      extend:
        call: UpdateQueueRecordsVisibility
        entries: [{ReceiptHandle: bWFkZS11cA==, VisibilityTimeoutSeconds: 60}, {ReceiptHandle: $first.QueueRecords.0.ReceiptHandle, VisibilityTimeoutSeconds: 60}]
    steps:
      - *put
      - *take
      - call: $row.call
        with: {QueueARN: $queue, Entries: $row.entries}
        expect:
          Successful: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle}]
          Failed: [{ReceiptHandle: bWFkZS11cA==, ErrorCode: {$one_of: [InvalidArgumentException, ResourceNotFoundException]}}]
      - *still-nothing

  - name: handle-of-another-queue
    about: A handle works only in the queue that issued it.
    tier: complete
    evidence: {grade: assumed, source: "API reference: AcknowledgeQueueRecords, which asks for the queue the records came from"}
    given: *queue
    steps:
      - {call: CreateQueue, with: {QueueName: "${name}-b", StreamConfigurationList: [{StreamARN: $stream.arn}]}, as: other}
      - active: $other.QueueDescription.QueueARN
      - *put
      - *take
      - call: AcknowledgeQueueRecords
        with: {QueueARN: $other.QueueDescription.QueueARN, Entries: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle}]}
        expect: {Successful: [], Failed: {$len: 1}}

  - name: stale-handle
    about: A handle whose delivery is over is accepted, and does nothing. The record comes again.
    tier: complete
    evidence: {grade: assumed, source: "aws/agent-toolkit-for-aws: queues-operations-and-iam.md"}
    given: *brief
    variants:
      timed-out: {meanwhile: {wait: 2s}}
      superseded: {meanwhile: {receive: {from: {QueueARN: $queue, VisibilityTimeoutSeconds: 3}, count: 1}}}
    steps:
      - *put
      - *take
      - $row.meanwhile
      - {call: AcknowledgeQueueRecords, with: *by-first, expect: *done}
      - {receive: {from: $queue, count: 1}, expect: {QueueRecords: [{Data: {$text: job}}]}}

  - name: twelve-hours-in-all
    about: One delivery cannot be extended beyond 12 hours from its receive.
    tier: complete
    evidence: {grade: assumed, source: "aws/agent-toolkit-for-aws: queues-operations-and-iam.md"}
    given: *queue
    steps:
      - *put
      - *hold
      - wait: 2s
      - call: UpdateQueueRecordsVisibility
        with: {QueueARN: $queue, Entries: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle, VisibilityTimeoutSeconds: 43200}]}
        expect: {Successful: [], Failed: {$len: 1}}
      - call: UpdateQueueRecordsVisibility
        with: {QueueARN: $queue, Entries: [{ReceiptHandle: $first.QueueRecords.0.ReceiptHandle, VisibilityTimeoutSeconds: 43100}]}
        expect: *done
