# yaml-language-server: $schema=../schema.json
version: 1
cases:
  - name: after-the-receive-count
    about: A record is delivered MaxReceiveCount times, and from then on only as a dead letter, with its id, data and key.
    tier: complete
    evidence: {grade: documented, source: "API reference: DeadLetterConfiguration, ReceiveDeadLetterQueueRecords"}
    given: &twice {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 1, DeadLetterConfiguration: {TargetType: BUILT_IN, MaxReceiveCount: 2}}}
    steps:
      - &put {call: PutRecord, with: {StreamName: $name, PartitionKey: k, Data: {$text: poison}}}
      - {receive: {from: $queue, count: 1}, as: first}
      - &no-dead-letter {receive: {from: $queue, dead_letters: true, for: 2s}, expect: {QueueRecords: []}}
      - {receive: {from: $queue, count: 1}, expect: {QueueRecords: [{ReceiveCount: 2}]}}
      # AWS sets a record aside when a receive next comes across it.
      - &nothing {receive: {from: $queue, for: 3s}, expect: {QueueRecords: []}}
      - receive: {from: $queue, dead_letters: true, count: 1}
        expect: {QueueRecords: [{RecordId: $first.QueueRecords.0.RecordId, Data: {$text: poison}, PartitionKey: k, ReceiveCount: {$min: 2}}]}

  - name: six-by-default
    about: Unless the queue says otherwise, a record is delivered six times.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateQueue"}
    given: {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 0}}
    steps:
      - *put
      - {receive: {from: $queue, count: 6}, expect: {QueueRecords: {$len: 6}}}
      - *nothing
      - &dead-letter {receive: {from: {QueueARN: $queue, VisibilityTimeoutSeconds: 4}, dead_letters: true, count: 1}, as: dead}

  - name: turned-off
    about: With the target type NONE a record keeps coming, and is never a dead letter.
    tier: complete
    evidence: {grade: documented, source: "API reference: DeadLetterConfiguration"}
    given: &never {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 0, DeadLetterConfiguration: {TargetType: NONE}}}
    steps:
      - *put
      - {receive: {from: $queue, count: 8}, expect: {QueueRecords: {$contains: {ReceiveCount: 8}}}}
      - *no-dead-letter

  - name: turned-on-later
    about: Receives made while dead-letter handling was off count once it is on.
    tier: complete
    evidence: {grade: assumed, source: "aws/agent-toolkit-for-aws: queues-dead-letter-records.md"}
    given: *never
    steps:
      - *put
      - receive: {from: $queue, count: 3}
      - {call: UpdateQueue, with: {QueueARN: $queue, QueueAttributes: {DeadLetterConfiguration: {TargetType: BUILT_IN, MaxReceiveCount: 2}}}}
      - active: $queue
      - *nothing
      - *dead-letter

  - name: acknowledged-on-the-last-receive
    about: A record is not a dead letter while its last delivery is in flight, and acknowledging that one ends it.
    tier: complete
    evidence: {grade: documented, source: "API reference: DeadLetterConfiguration, AcknowledgeQueueRecords"}
    given: &once {stream: {mode: ON_DEMAND}, queue: {VisibilityTimeoutSeconds: 1, DeadLetterConfiguration: {TargetType: BUILT_IN, MaxReceiveCount: 1}}}
    steps:
      - *put
      - receive: {from: {QueueARN: $queue, VisibilityTimeoutSeconds: 2}, count: 1, acknowledge: true}
      - *nothing
      - *no-dead-letter

  - name: settled
    about: A dead letter that is acknowledged, or whose timeout is extended, does not come again.
    tier: complete
    evidence: {grade: documented, source: "API reference: AcknowledgeDeadLetterQueueRecords, UpdateDeadLetterQueueRecordsVisibility"}
    given: *once
    variants:
      acknowledged: {call: AcknowledgeDeadLetterQueueRecords, entry: &handle {ReceiptHandle: $dead.QueueRecords.0.ReceiptHandle}}
      extended: {call: UpdateDeadLetterQueueRecordsVisibility, entry: {ReceiptHandle: $dead.QueueRecords.0.ReceiptHandle, VisibilityTimeoutSeconds: 60}}
    steps:
      - *put
      - &fail-once {receive: {from: $queue, count: 1}}
      - *nothing
      - *dead-letter
      - {call: $row.call, with: {QueueARN: $queue, Entries: [$row.entry]}, expect: &done {Successful: [*handle], Failed: []}}
      - {receive: {from: $queue, dead_letters: true, for: 5s}, expect: {QueueRecords: []}}
      - {receive: {from: $queue, for: 1s}, expect: {QueueRecords: []}}

  - name: comes-again
    about: A dead letter is in flight like any record, and comes again as a dead letter when it times out or is handed back.
    tier: complete
    evidence: {grade: documented, source: "API reference: ReceiveDeadLetterQueueRecords, UpdateDeadLetterQueueRecordsVisibility"}
    given: *once
    variants:
      timed-out: {seconds: 4, then: *no-dead-letter}
      handed-back:
        seconds: 600
        then:
          call: UpdateDeadLetterQueueRecordsVisibility
          with: {QueueARN: $queue, Entries: [{ReceiptHandle: $dead.QueueRecords.0.ReceiptHandle, VisibilityTimeoutSeconds: 0}]}
          expect: *done
    steps:
      - *put
      - *fail-once
      - *nothing
      - {receive: {from: {QueueARN: $queue, VisibilityTimeoutSeconds: $row.seconds}, dead_letters: true, count: 1}, as: dead}
      - $row.then
      - receive: {from: $queue, dead_letters: true, count: 1}
        expect: {QueueRecords: [{RecordId: $dead.QueueRecords.0.RecordId, ReceiptHandle: {$not: $dead.QueueRecords.0.ReceiptHandle}}]}

  - name: restored
    about: A restored record is an ordinary one with all its receives ahead of it, and can become a dead letter again.
    tier: complete
    evidence: {grade: documented, source: "API reference: RestoreDeadLetterQueueRecords"}
    given: *twice
    steps:
      - *put
      - receive: {from: $queue, count: 2}
      - *nothing
      - *dead-letter
      - {call: RestoreDeadLetterQueueRecords, with: {QueueARN: $queue, Entries: [*handle]}, expect: *done}
      - receive: {from: $queue, count: 2}
        expect: {QueueRecords: [{RecordId: $dead.QueueRecords.0.RecordId, ReceiveCount: 1}, {ReceiveCount: 2}]}
      - *nothing
      - *dead-letter

  - name: entries-fail-one-by-one
    about: A made-up handle fails its own entry and no other.
    tier: complete
    evidence: {grade: assumed, source: "API reference: RestoreDeadLetterQueueRecords, which reports each entry but names no cause of failure"}
    given: *once
    variants:
      restore: {call: RestoreDeadLetterQueueRecords}
      acknowledge: {call: AcknowledgeDeadLetterQueueRecords}
    steps:
      - *put
      - *fail-once
      - *nothing
      - *dead-letter
      - call: $row.call
        with: {QueueARN: $queue, Entries: [{ReceiptHandle: bWFkZS11cA==}, *handle]}
        expect: {Successful: [*handle], Failed: [{ReceiptHandle: bWFkZS11cA==}]}

  - name: ordinary-handle-restores-nothing
    about: The operations on dead letters refuse the handle of an ordinary receive.
    tier: complete
    evidence: {grade: assumed, source: "API reference: RestoreDeadLetterQueueRecords, which asks for a dead letter's handle"}
    given: {stream: {mode: ON_DEMAND}, queue: {}}
    steps:
      - *put
      - {receive: {from: $queue, count: 1}, as: got}
      - call: RestoreDeadLetterQueueRecords
        with: {QueueARN: $queue, Entries: [{ReceiptHandle: $got.QueueRecords.0.ReceiptHandle}]}
        expect: {Successful: [], Failed: {$len: 1}}
