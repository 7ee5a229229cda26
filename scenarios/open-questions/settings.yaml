# yaml-language-server: $schema=../schema.json
version: 1
cases:
  - name: passes-through-updating
    about: Does this change make the stream UPDATING, and does the new value show before it is over?
    tier: strict
    evidence: {grade: assumed, source: "API reference: IncreaseStreamRetentionPeriod, DecreaseStreamRetentionPeriod, UpdateMaxRecordSize"}
    given: {stream: {shards: 1}}
    variants:
      retention:
        up: {call: IncreaseStreamRetentionPeriod, with: {StreamName: $name, RetentionPeriodHours: 25}}
        down: {call: DecreaseStreamRetentionPeriod, with: {StreamName: $name, RetentionPeriodHours: 24}}
      record-size:
        up: {call: UpdateMaxRecordSize, with: {StreamARN: $stream.arn, MaxRecordSizeInKiB: 2048}}
        down: {call: UpdateMaxRecordSize, with: {StreamARN: $stream.arn, MaxRecordSizeInKiB: 1024}}
    steps:
      - $row.up
      - {call: DescribeStreamSummary, with: {StreamName: $name}, expect: {StreamDescriptionSummary: {StreamStatus: {$one_of: [ACTIVE, UPDATING]}}}, during: UPDATING}
      - active: $name
      - $row.down
      - {call: DescribeStreamSummary, with: {StreamName: $name}, expect: {StreamDescriptionSummary: {StreamStatus: {$one_of: [ACTIVE, UPDATING]}}}, during: UPDATING}
      - active: $name

  - name: nothing-to-change
    about: Is a call that asks for what is already so refused? If not, does it make the stream UPDATING?
    tier: strict
    evidence: {grade: assumed, source: "API reference: DecreaseStreamRetentionPeriod, UpdateStreamMode, StopStreamEncryption"}
    given: {stream: {shards: 1}}
    variants:
      retention: {call: DecreaseStreamRetentionPeriod, with: {StreamName: $name, RetentionPeriodHours: 24}}
      mode: {call: UpdateStreamMode, with: {StreamARN: $stream.arn, StreamModeDetails: {StreamMode: PROVISIONED}}}
      encryption: {call: StopStreamEncryption, with: {StreamName: $name, EncryptionType: KMS, KeyId: alias/aws/kinesis}}
    steps:
      - {call: $row.call, with: $row.with, expect: {}, error: any}
      - call: DescribeStreamSummary
        with: {StreamName: $name}
        expect: {StreamDescriptionSummary: {RetentionPeriodHours: 24, StreamModeDetails: {StreamMode: PROVISIONED}, EncryptionType: NONE}}
      - active: $name

  - name: invalid-policy
    about: How is a policy refused that is JSON but has no statement, another stream as its resource, or no such action?
    tier: strict
    evidence: {grade: assumed, source: "API reference: PutResourcePolicy, which does not say what it checks"}
    given: {stream: {shards: 1}}
    steps:
      - {call: PutResourcePolicy, with: {ResourceARN: $stream.arn, Policy: '{"Version":"2012-10-17"}'}, expect: {}, error: any}
      - call: PutResourcePolicy
        with:
          ResourceARN: $stream.arn
          Policy: >-
            {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::${account}:root"},
            "Action":"kinesis:PutRecord","Resource":"${stream.arn}-b"}]}
        expect: {}
        error: any
      - call: PutResourcePolicy
        with:
          ResourceARN: $stream.arn
          Policy: >-
            {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::${account}:root"},
            "Action":"kinesis:Juggle","Resource":"${stream.arn}"}]}
        expect: {}
        error: any
