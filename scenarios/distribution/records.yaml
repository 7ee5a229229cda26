# yaml-language-server: $schema=../schema.json
version: 1
cases:
  - name: spread-over-every-shard
    about: Under AUTO, records reach every shard whatever their partition key or explicit hash key.
    tier: complete
    evidence: {grade: documented, source: "API reference: UpdateStreamRecordDistributionStrategy, PutRecords"}
    given: &auto {stream: {mode: ON_DEMAND, with: {RecordDistributionStrategy: AUTO}}}
    variants:
      no-key: {record: {Data: {$text: "r${i}"}}}
      one-key: {record: {Data: {$text: "r${i}"}, PartitionKey: k}}
      one-hash-key: {record: {Data: {$text: "r${i}"}, PartitionKey: k, ExplicitHashKey: 0}}
    steps:
      # How they are spread within one request is not documented.
      - {poll: PutRecords, with: &batch {StreamName: $name, Records: {$list: $row.record, times: 4}}, expect: {Records: {$contains: {ShardId: $stream.shards.0}}}}
      - {poll: PutRecords, with: *batch, expect: {Records: {$contains: {ShardId: $stream.shards.1}}}}
      - {poll: PutRecords, with: *batch, expect: {Records: {$contains: {ShardId: $stream.shards.2}}}}
      - {poll: PutRecords, with: *batch, expect: {Records: {$contains: {ShardId: $stream.shards.3}}}}

  - name: key-reads-back-as-written
    about: Under AUTO a record needs no key. A reader gets the key if one was given, and no such member if not.
    tier: complete
    evidence: {grade: documented, source: "API reference: PutRecord, Record"}
    given: {stream: {mode: ON_DEMAND, with: {RecordDistributionStrategy: AUTO}}, consumers: [app]}
    variants:
      without: {with: {StreamName: $name, Data: {$text: r}}, key: $absent}
      with: {with: {StreamName: $name, Data: {$text: r}, PartitionKey: k}, key: k}
    steps:
      - {call: PutRecord, with: $row.with, as: put}
      - read: {from: {StreamName: $name, ShardId: $put.ShardId, ShardIteratorType: TRIM_HORIZON}, through: $put.SequenceNumber}
        expect: {Records: [{Data: {$text: r}, PartitionKey: $row.key}]}
      - {subscribe: {ConsumerARN: $consumers.app, ShardId: $put.ShardId, StartingPosition: {Type: TRIM_HORIZON}}, as: live}
      - {listen: {to: live, through: $put.SequenceNumber}, expect: {Records: [{PartitionKey: $row.key}]}}

  - name: no-key-in-a-queue
    about: A queue delivers a record that has no key without one.
    tier: complete
    evidence: {grade: documented, source: "API reference: QueueRecord, Record; Developer guide: How queues work"}
    given: {stream: {mode: ON_DEMAND, with: {RecordDistributionStrategy: AUTO}}, queue: {}}
    steps:
      - {call: PutRecord, with: {StreamName: $name, Data: {$text: r}}}
      - {receive: {from: $queue, count: 1}, expect: {QueueRecords: [{Data: {$text: r}, PartitionKey: $absent}]}}

  - name: no-ordering
    about: Under AUTO, SequenceNumberForOrdering is refused.
    tier: complete
    evidence: {grade: documented, source: "Developer guide: Producer API behavior with service-managed distribution"}
    given: *auto
    steps:
      - {call: PutRecord, with: {StreamName: $name, PartitionKey: k, Data: {$text: a}}, as: put}
      - call: PutRecord
        with: {StreamName: $name, PartitionKey: k, Data: {$text: b}, SequenceNumberForOrdering: $put.SequenceNumber}
        error: InvalidArgumentException

  - name: switching-there-and-back
    about: A switch changes where new records go and leaves old ones where they are. Back on keys, a key is needed and decides the shard again.
    tier: complete
    evidence: {grade: documented, source: "API reference: UpdateStreamRecordDistributionStrategy; Developer guide: Transition behavior"}
    given: {stream: {mode: ON_DEMAND}}
    steps:
      - {call: PutRecord, with: {StreamName: $name, PartitionKey: k, Data: {$text: first}}, as: put}
      - {call: UpdateStreamRecordDistributionStrategy, with: {StreamARN: $stream.arn, RecordDistributionStrategy: AUTO}}
      - poll: PutRecords
        with: {StreamName: $name, Records: {$list: {PartitionKey: k, Data: {$text: "r${i}"}}, times: 4}}
        expect: {Records: {$contains: {ShardId: {$not: $put.ShardId}}}}
      - {call: UpdateStreamRecordDistributionStrategy, with: {StreamARN: $stream.arn, RecordDistributionStrategy: USER_PARTITION_KEY}}
      - {call: PutRecord, with: {StreamName: $name, Data: {$text: keyless}}, error: [InvalidArgumentException, ValidationException]}
      - call: PutRecords
        with: {StreamName: $name, Records: {$list: {PartitionKey: k, Data: {$text: "s${i}"}}, times: 4}}
        expect: {Records: {$each: {ShardId: $put.ShardId}}}
      - read: {from: {StreamName: $name, ShardId: $put.ShardId, ShardIteratorType: TRIM_HORIZON}, through: $put.SequenceNumber}
        expect: {Records: [{Data: {$text: first}}]}

  - name: no-hot-shard
    about: Under AUTO one key can take more than one shard's 1,000 records a second.
    tier: complete
    evidence: {grade: documented, source: "Developer guide: Comparison of record distribution strategies"}
    given: {clock: virtual, stream: {mode: ON_DEMAND, with: {RecordDistributionStrategy: AUTO}}}
    steps:
      - burst: PutRecords
        times: 3
        with: {StreamName: $name, Records: {$list: {PartitionKey: k, Data: {$text: r}}, times: 500}}
        expect: {Accepted: 1500}
