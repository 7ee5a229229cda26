# yaml-language-server: $schema=../schema.json
version: 1
cases:
  # The last step of each table shows that the state lasted through the calls. If it did not, the case is skipped.
  - name: reading
    about: Which calls that only read work on a stream that is not ACTIVE?
    tier: strict
    evidence: {grade: assumed, source: "API reference, which names the allowed states for few operations"}
    given: $row.given
    variants: &states
      creating: {state: CREATING, given: {}, enter: CreateStream, with: {StreamName: $name, ShardCount: 2}}
      updating:
        state: UPDATING
        given: {stream: {shards: 2}}
        enter: SplitShard
        with: {StreamName: $name, ShardToSplit: shardId-000000000000, NewStartingHashKey: 1000}
      deleting: {state: DELETING, given: {stream: {shards: 2}}, enter: DeleteStream, with: {StreamName: $name}}
    steps:
      - {call: $row.enter, with: $row.with}
      - {call: ListShards, with: {StreamName: $name}, expect: {}, error: any}
      - call: GetShardIterator
        with: {StreamName: $name, ShardId: shardId-000000000001, ShardIteratorType: LATEST}
        expect: {}
        error: any
      - {call: ListTagsForStream, with: {StreamName: $name}, expect: {}, error: any}
      - call: ListTagsForResource
        with: {ResourceARN: "arn:aws:kinesis:${region}:${account}:stream/${name}"}
        expect: {}
        error: any
      - {call: GetResourcePolicy, with: {ResourceARN: "arn:aws:kinesis:${region}:${account}:stream/${name}"}, expect: {}, error: any}
      - {call: ListStreamConsumers, with: {StreamARN: "arn:aws:kinesis:${region}:${account}:stream/${name}"}, expect: {}, error: any}
      - call: DescribeStreamSummary
        with: {StreamName: $name}
        during: $row.state
        expect: {StreamDescriptionSummary: {StreamStatus: $row.state}}

  - name: attaching
    about: Can such a stream be given tags, a policy or a consumer?
    tier: strict
    evidence: {grade: assumed, source: "API reference, which names the allowed states for few operations"}
    given: $row.given
    variants: *states
    steps:
      - {call: $row.enter, with: $row.with}
      - {call: AddTagsToStream, with: {StreamName: $name, Tags: {a: v}}, expect: {}, error: any}
      - {call: RemoveTagsFromStream, with: {StreamName: $name, TagKeys: [a]}, expect: {}, error: any}
      - call: TagResource
        with: {ResourceARN: "arn:aws:kinesis:${region}:${account}:stream/${name}", Tags: {b: v}}
        expect: {}
        error: any
      - call: UntagResource
        with: {ResourceARN: "arn:aws:kinesis:${region}:${account}:stream/${name}", TagKeys: [b]}
        expect: {}
        error: any
      - call: PutResourcePolicy
        with:
          ResourceARN: "arn:aws:kinesis:${region}:${account}:stream/${name}"
          Policy: >-
            {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::${account}:root"},
            "Action":"kinesis:PutRecord","Resource":"arn:aws:kinesis:${region}:${account}:stream/${name}"}]}
        expect: {}
        error: any
      - call: DeleteResourcePolicy
        with: {ResourceARN: "arn:aws:kinesis:${region}:${account}:stream/${name}"}
        expect: {}
        error: any
      - call: RegisterStreamConsumer
        with: {StreamARN: "arn:aws:kinesis:${region}:${account}:stream/${name}", ConsumerName: app}
        expect: {}
        error: any
      - call: DescribeStreamSummary
        with: {StreamName: $name}
        during: $row.state
        expect: {StreamDescriptionSummary: {StreamStatus: $row.state}}

  - name: setting
    about: Can its settings be changed?
    tier: strict
    evidence: {grade: assumed, source: "API reference, which names the allowed states for few operations"}
    given: $row.given
    variants: *states
    steps:
      - {call: $row.enter, with: $row.with}
      - {call: IncreaseStreamRetentionPeriod, with: {StreamName: $name, RetentionPeriodHours: 25}, expect: {}, error: any}
      - {call: DecreaseStreamRetentionPeriod, with: {StreamName: $name, RetentionPeriodHours: 24}, expect: {}, error: any}
      - {call: EnableEnhancedMonitoring, with: {StreamName: $name, ShardLevelMetrics: [IncomingBytes]}, expect: {}, error: any}
      - {call: DisableEnhancedMonitoring, with: {StreamName: $name, ShardLevelMetrics: [IncomingBytes]}, expect: {}, error: any}
      - call: StartStreamEncryption
        with: {StreamName: $name, EncryptionType: KMS, KeyId: alias/aws/kinesis}
        expect: {}
        error: any
      - call: StopStreamEncryption
        with: {StreamName: $name, EncryptionType: KMS, KeyId: alias/aws/kinesis}
        expect: {}
        error: any
      - call: UpdateMaxRecordSize
        with: {StreamARN: "arn:aws:kinesis:${region}:${account}:stream/${name}", MaxRecordSizeInKiB: 2048}
        expect: {}
        error: any
      - call: DescribeStreamSummary
        with: {StreamName: $name}
        during: $row.state
        expect: {StreamDescriptionSummary: {StreamStatus: $row.state}}

  - name: scaling
    about: Can its capacity be changed?
    tier: strict
    evidence: {grade: assumed, source: "API reference, which names the allowed states for few operations"}
    given: $row.given
    variants: *states
    steps:
      - {call: $row.enter, with: $row.with}
      - call: SplitShard
        with: {StreamName: $name, ShardToSplit: shardId-000000000001, NewStartingHashKey: "300000000000000000000000000000000000000"}
        expect: {}
        error: any
        during: $row.state
      - call: MergeShards
        with: {StreamName: $name, ShardToMerge: shardId-000000000000, AdjacentShardToMerge: shardId-000000000001}
        expect: {}
        error: any
        during: $row.state
      - call: UpdateShardCount
        with: {StreamName: $name, TargetShardCount: 4, ScalingType: UNIFORM_SCALING}
        expect: {}
        error: any
        during: $row.state
      - call: UpdateStreamMode
        with: {StreamARN: "arn:aws:kinesis:${region}:${account}:stream/${name}", StreamModeDetails: {StreamMode: ON_DEMAND}}
        expect: {}
        error: any
        during: $row.state
      - call: DescribeStreamSummary
        with: {StreamName: $name}
        during: $row.state
        expect: {StreamDescriptionSummary: {StreamStatus: $row.state}}

  - name: deleting
    about: Can a stream be deleted while it is UPDATING, or a second time?
    tier: strict
    evidence: {grade: assumed, source: "API reference: DeleteStream, which describes deleting an ACTIVE stream only"}
    given: {stream: {shards: 1}}
    variants:
      updating: {state: UPDATING, enter: SplitShard, with: {StreamName: $name, ShardToSplit: $stream.shards.0, NewStartingHashKey: 1000}}
      deleting: {state: DELETING, enter: DeleteStream, with: {StreamName: $name}}
    steps:
      - {call: $row.enter, with: $row.with}
      - {call: DescribeStreamSummary, with: {StreamName: $name}, expect: {}, error: ResourceNotFoundException}
      # `during` keeps the call from waiting its turn, which could outlast the state.
      - {call: DeleteStream, with: {StreamName: $name}, expect: {}, error: any, during: $row.state}
