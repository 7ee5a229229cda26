# yaml-language-server: $schema=../schema.json
version: 1
cases:
  - name: to-a-bucket
    about: A channel to a bucket is CREATING and then ACTIVE, and reads back with its defaults filled in.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateChannel, S3DestinationConfiguration"}
    given: &on-demand {stream: {mode: ON_DEMAND}}
    steps:
      - call: CreateChannel
        with: &to-bucket
          ChannelName: $name
          ServiceExecutionRoleARN: &role "arn:aws:iam::${account}:role/${name}"
          StreamConfigurationList: &source [{StreamARN: $stream.arn, RecordConfiguration: {RecordFormatType: JSON}}]
          S3DestinationConfiguration: &bucket {StorageConfiguration: &storage {BucketARN: "arn:aws:s3:::${name}", ExpectedBucketOwner: $account, CompressionType: GZIP}}
        as: made
        expect: {ChannelDescription: {ChannelStatus: CREATING, ChannelARN: {$regex: "^arn:aws[a-z-]*:kinesis:${region}:${account}:channel/."}}}
      - &active {active: $made.ChannelDescription.ChannelARN}
      - call: DescribeChannel
        with: &it {ChannelARN: $made.ChannelDescription.ChannelARN}
        expect:
          ChannelDescription:
            ChannelName: $name
            ChannelId: $made.ChannelDescription.ChannelId
            ChannelStatus: ACTIVE
            ServiceExecutionRoleARN: *role
            StreamConfigurationList: *source
            S3DestinationConfiguration:
              DataFreshnessInSeconds: 300
              StorageConfiguration: *storage
              DeadLetterQueueS3Configuration: {BucketARN: "arn:aws:s3:::${name}"}
            S3TablesDestinationConfiguration: $absent

  - name: to-a-table
    about: A channel to a streaming table reads back as it was made.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateChannel, S3TablesDestinationConfiguration"}
    given: *on-demand
    steps:
      - call: CreateChannel
        with: &to-table
          ChannelName: "${name}-table"
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: &schema
            - StreamARN: $stream.arn
              RecordConfiguration: {RecordFormatType: GSR_JSON, GSRSchemaARN: "arn:aws:glue:${region}:${account}:schema/${name}/events"}
          S3TablesDestinationConfiguration: &table
            DataFreshnessInSeconds: 900
            DeadLetterQueueS3Configuration: {BucketARN: "arn:aws:s3:::${name}", ExpectedBucketOwner: $account, ErrorOutputPrefix: failed/}
            S3TablesConfigurationList:
              - TableBucketARN: "arn:aws:s3tables:${region}:${account}:bucket/${name}"
                Namespace: logs
                TableName: events
                CompressionType: ZSTD
                PartitionSpec: {PartitionFields: [{Transform: TIME_HOUR, SourceName: at}]}
        as: made
      - *active
      - call: DescribeChannel
        with: *it
        expect: {ChannelDescription: {StreamConfigurationList: *schema, S3TablesDestinationConfiguration: *table, S3DestinationConfiguration: $absent}}

  - name: options
    about: Storage, encryption, logging and tags read back, and any log names are the defaults.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateChannel, CloudWatchLogs; Developer guide: S3 output key template"}
    given: *on-demand
    steps:
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [{StreamARN: $stream.arn, RecordConfiguration: {RecordFormatType: BYTE_ARRAY}}]
          S3DestinationConfiguration: &chosen
            StorageConfiguration:
              BucketARN: "arn:aws:s3:::${name}"
              ExpectedBucketOwner: $account
              CompressionType: ZSTD
              StorageClass: GLACIER_IR
              OutputKeyTemplate: "day=!{yyyy}-!{MM}-!{dd}/!{stream-name}!{extension:.bin.zst}"
          EncryptionConfiguration: &key {EncryptionType: KMS, KeyId: "arn:aws:kms:${region}:${account}:key/00000000-0000-4000-8000-00000000abcd"}
          LoggingConfiguration: {CloudWatchLogs: {Enabled: true}}
          Tags: {team: data}
        as: made
      - *active
      - call: DescribeChannel
        with: *it
        expect:
          ChannelDescription:
            S3DestinationConfiguration: *chosen
            EncryptionConfiguration: *key
            LoggingConfiguration:
              CloudWatchLogs:
                Enabled: true
                LogGroupName: {$one_of: ["/aws/kinesis/${name}/${made.ChannelDescription.ChannelId}", $absent]}
                LogStreamName: {$one_of: [DestinationDelivery, $absent]}
      - {call: ListTagsForResource, with: {ResourceARN: $made.ChannelDescription.ChannelARN}, expect: {Tags: [{Key: team, Value: data}]}}

  - name: update
    about: Freshness and logging can be changed, through UPDATING, and the rest stays.
    tier: complete
    evidence: {grade: documented, source: "API reference: UpdateChannel"}
    given: *on-demand
    variants:
      freshness:
        with: {ChannelARN: $made.ChannelDescription.ChannelARN, S3DestinationConfiguration: {DataFreshnessInSeconds: 600}}
        is: {S3DestinationConfiguration: {DataFreshnessInSeconds: 600, StorageConfiguration: *storage}}
      logging:
        with: {ChannelARN: $made.ChannelDescription.ChannelARN, LoggingConfiguration: &logs {CloudWatchLogs: {Enabled: true, LogGroupName: /mine, LogStreamName: out}}}
        is: {LoggingConfiguration: *logs, S3DestinationConfiguration: {DataFreshnessInSeconds: 300}}
    steps:
      - &create {call: CreateChannel, with: *to-bucket, as: made}
      - *active
      - {call: UpdateChannel, with: $row.with, expect: {ChannelDescription: {ChannelStatus: UPDATING}}}
      - *active
      - {call: DescribeChannel, with: *it, expect: {ChannelDescription: $row.is}}

  - name: refused-update
    about: An update cannot name the other kind of destination, or a freshness outside 300 to 900 seconds.
    tier: complete
    evidence: {grade: documented, source: "API reference: UpdateChannel; Developer guide: Data delivery concepts"}
    given: *on-demand
    variants:
      other-destination: {with: {ChannelARN: $made.ChannelDescription.ChannelARN, S3TablesDestinationConfiguration: {DataFreshnessInSeconds: 600}}}
      too-stale: {with: {ChannelARN: $made.ChannelDescription.ChannelARN, S3DestinationConfiguration: {DataFreshnessInSeconds: 901}}}
    steps:
      - *create
      - *active
      - {call: UpdateChannel, with: $row.with, error: [ValidationException, InvalidArgumentException]}
      - {call: DescribeChannel, with: *it, expect: {ChannelDescription: {ChannelStatus: ACTIVE, S3DestinationConfiguration: {DataFreshnessInSeconds: 300}}}}

  - name: no-update-while-creating
    about: Only an ACTIVE channel can be updated.
    tier: complete
    evidence: {grade: assumed, source: "API reference: UpdateChannel, which lists ResourceInUseException"}
    given: *on-demand
    steps:
      - *create
      - call: UpdateChannel
        with: {ChannelARN: $made.ChannelDescription.ChannelARN, S3DestinationConfiguration: {DataFreshnessInSeconds: 600}}
        error: ResourceInUseException
        during: {call: DescribeChannel, with: *it, expect: {ChannelDescription: {ChannelStatus: CREATING}}}

  - name: blocks-deletion
    about: A stream counts its channel, and cannot be deleted until the channel has been.
    tier: complete
    evidence: {grade: documented, source: "API reference: DeleteChannel, StreamDescriptionSummary"}
    given: *on-demand
    steps:
      - *create
      - *active
      - {call: DescribeStreamSummary, with: {StreamName: $name}, expect: {StreamDescriptionSummary: {ChannelCount: 1, ConsumerCount: 0}}}
      - {call: DeleteStream, with: {StreamName: $name}, error: any}
      - {call: DeleteChannel, with: *it}
      - {call: DescribeChannel, with: *it, expect: {ChannelDescription: {ChannelStatus: DELETING}}, error: ResourceNotFoundException}
      - {poll: DescribeChannel, with: *it, error: ResourceNotFoundException}
      - {call: DeleteStream, with: {StreamName: $name}}

  - name: blocks-provisioned-mode
    about: A stream with a channel cannot become provisioned, since only an on-demand stream can have one.
    tier: complete
    evidence: {grade: assumed, source: "API reference: CreateChannel, which is silent on a change of mode"}
    given: *on-demand
    steps:
      - *create
      - *active
      - {call: UpdateStreamMode, with: {StreamARN: $stream.arn, StreamModeDetails: {StreamMode: PROVISIONED}}, error: any}

  - name: one-of-each-kind
    about: A stream can have one channel to a bucket and one to a table. Both are listed, a page at a time, and counted.
    tier: complete
    evidence: {grade: documented, source: "API reference: ListChannels, DescribeLimits; Developer guide: Delivery quotas and limits"}
    given: *on-demand
    steps:
      - *create
      - {call: CreateChannel, with: *to-table, as: table}
      - *active
      - active: $table.ChannelDescription.ChannelARN
      - call: CreateChannel
        with: {ChannelName: "${name}-b", ServiceExecutionRoleARN: *role, StreamConfigurationList: *source, S3DestinationConfiguration: *bucket}
        error: any
      - pages: ListChannels
        with: {StreamFilter: [{StreamARN: $stream.arn}], MaxResults: 1}
        expect:
          ChannelSummaries:
            $unordered:
              - {ChannelName: $name, ChannelId: $made.ChannelDescription.ChannelId, ChannelDestinationType: S3, Streams: [{StreamARN: $stream.arn}]}
              - {ChannelARN: $table.ChannelDescription.ChannelARN, ChannelDestinationType: S3_TABLES, ChannelStatus: ACTIVE}
      - {pages: ListChannels, with: {StreamFilter: [{StreamARN: "${stream.arn}-absent"}]}, expect: {ChannelSummaries: []}}
      - {call: DescribeLimits, expect: {ChannelCount: {$min: 2}, ChannelCountLimit: {$min: 2}}}

  - name: name-in-use
    about: A channel's name is unique in the account and region, whatever its stream.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateChannel"}
    given: *on-demand
    steps:
      - *create
      - {call: CreateStream, with: {StreamName: "${name}-b", StreamModeDetails: {StreamMode: ON_DEMAND}}}
      - active: "${name}-b"
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [{StreamARN: "${stream.arn}-b", RecordConfiguration: {RecordFormatType: JSON}}]
          S3DestinationConfiguration: *bucket
        error: any

  - name: call-rate
    about: An account can list channels five times a second.
    tier: complete
    evidence: {grade: documented, source: "API reference: ListChannels"}
    given: {clock: virtual}
    steps:
      - {burst: ListChannels, times: 8, expect: {Accepted: 5, Throttle: {type: LimitExceededException}}}
