# yaml-language-server: $schema=../schema.json
version: 1
cases:
  - name: to-a-bucket
    about: What the documentation rules out for a channel to a bucket is refused.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateChannel, RecordConfiguration; Developer guide: Data delivery concepts"}
    given: &on-demand {stream: {mode: ON_DEMAND}}
    variants:
      two-streams:
        sources: [&json {StreamARN: $stream.arn, RecordConfiguration: {RecordFormatType: JSON}}, *json]
        freshness: 300
      schema-registry-format:
        sources:
          - &gsr {StreamARN: $stream.arn, RecordConfiguration: {RecordFormatType: GSR_JSON, GSRSchemaARN: &schema "arn:aws:glue:${region}:${account}:schema/${name}/events"}}
        freshness: 300
      too-fresh: {sources: [*json], freshness: 299}
      too-stale: {sources: [*json], freshness: 901}
    steps:
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: &role "arn:aws:iam::${account}:role/${name}"
          StreamConfigurationList: $row.sources
          S3DestinationConfiguration:
            DataFreshnessInSeconds: $row.freshness
            StorageConfiguration: &storage {BucketARN: "arn:aws:s3:::${name}", ExpectedBucketOwner: $account, CompressionType: NONE}
        error: &bad [ValidationException, InvalidArgumentException]

  - name: to-a-table
    about: A streaming table takes JSON with a schema, and a channel writes to one table.
    tier: complete
    evidence: {grade: documented, source: "API reference: RecordConfiguration, S3TablesDestinationConfiguration"}
    given: *on-demand
    variants:
      no-schema:
        source: *json
        tables: [&table {TableBucketARN: "arn:aws:s3tables:${region}:${account}:bucket/${name}", Namespace: logs, TableName: events, CompressionType: NONE}]
      strings: {source: {StreamARN: $stream.arn, RecordConfiguration: {RecordFormatType: STRING, GSRSchemaARN: *schema}}, tables: [*table]}
      bytes: {source: {StreamARN: $stream.arn, RecordConfiguration: {RecordFormatType: BYTE_ARRAY, GSRSchemaARN: *schema}}, tables: [*table]}
      two-tables: {source: *gsr, tables: [*table, *table]}
    steps:
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [$row.source]
          S3TablesDestinationConfiguration:
            DeadLetterQueueS3Configuration: &errors {BucketARN: "arn:aws:s3:::${name}", ExpectedBucketOwner: $account}
            S3TablesConfigurationList: $row.tables
        error: *bad

  - name: one-destination
    about: A channel has a bucket or a table, not both and not neither.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateChannel"}
    given: *on-demand
    steps:
      - {call: CreateChannel, with: {ChannelName: $name, ServiceExecutionRoleARN: *role, StreamConfigurationList: [*json]}, error: *bad}
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [{StreamARN: $stream.arn, RecordConfiguration: {RecordFormatType: JSON, GSRSchemaARN: *schema}}]
          S3DestinationConfiguration: &bucket {StorageConfiguration: *storage}
          S3TablesDestinationConfiguration: {DeadLetterQueueS3Configuration: *errors, S3TablesConfigurationList: [*table]}
        error: *bad

  - name: service-key
    about: A channel cannot encrypt with the service's own key.
    tier: complete
    evidence: {grade: documented, source: "API reference: ChannelEncryptionConfiguration"}
    given: *on-demand
    steps:
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [*json]
          S3DestinationConfiguration: *bucket
          EncryptionConfiguration: {EncryptionType: KMS, KeyId: alias/aws/kinesis}
        error: any

  - name: key-template
    about: A key template must stay inside the bucket, use known variables, and end in an extension if objects are compressed.
    tier: complete
    evidence: {grade: documented, source: "Developer guide: S3 output key template"}
    given: *on-demand
    variants:
      leading-slash: {template: "/out/!{yyyy}!{extension}"}
      parent: {template: "out/../!{yyyy}!{extension}"}
      dot: {template: "out/./!{yyyy}!{extension}"}
      empty-segment: {template: "out//!{yyyy}!{extension}"}
      unknown-variable: {template: "out/!{shard}!{extension}"}
      unclosed: {template: "out/!{yyyy"}
      stray-colon: {template: "out:put/!{yyyy}!{extension}"}
      extension-not-last: {template: "out!{extension}/!{yyyy}"}
      upper-case-extension: {template: "out/!{yyyy}!{extension:.GZ}"}
      no-extension: {template: "out/!{yyyy}"}
    steps:
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [*json]
          S3DestinationConfiguration:
            StorageConfiguration: {BucketARN: "arn:aws:s3:::${name}", ExpectedBucketOwner: $account, CompressionType: GZIP, OutputKeyTemplate: $row.template}
        error: *bad

  - name: key-too-long
    about: A key template may come to 986 characters once its variables are filled in. This one is shorter only as written.
    tier: complete
    evidence: {grade: assumed, source: "Developer guide: S3 output key template, which gives the limit but not when it is checked"}
    given: *on-demand
    steps:
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [*json]
          S3DestinationConfiguration:
            StorageConfiguration:
              BucketARN: "arn:aws:s3:::${name}"
              ExpectedBucketOwner: $account
              CompressionType: NONE
              OutputKeyTemplate: {$repeat: "!{stream-name}", times: 62}
        error: *bad

  - name: source-stream
    about: The stream must exist and be on demand.
    tier: complete
    evidence: {grade: documented, source: "API reference: CreateChannel"}
    given: {stream: {shards: 1}}
    variants:
      provisioned: {arn: $stream.arn, error: *bad}
      missing: {arn: "${stream.arn}-absent", error: ResourceNotFoundException}
    steps:
      - call: CreateChannel
        with:
          ChannelName: $name
          ServiceExecutionRoleARN: *role
          StreamConfigurationList: [{StreamARN: $row.arn, RecordConfiguration: {RecordFormatType: JSON}}]
          S3DestinationConfiguration: *bucket
        error: $row.error

  - name: missing-channel
    about: Each operation on a channel reports one that does not exist.
    tier: complete
    evidence: {grade: documented, source: "API reference: each channel operation's errors"}
    variants:
      describe: {call: DescribeChannel, with: {ChannelARN: &absent "arn:aws:kinesis:${region}:${account}:channel/00000000-0000-4000-8000-00000000abcd"}}
      delete: {call: DeleteChannel, with: {ChannelARN: *absent}}
      update: {call: UpdateChannel, with: {ChannelARN: *absent, S3DestinationConfiguration: {DataFreshnessInSeconds: 600}}}
    steps:
      - {call: $row.call, with: $row.with, error: ResourceNotFoundException}

  - name: bad-token
    about: A token that the service did not issue is refused.
    tier: complete
    evidence: {grade: documented, source: "API reference: ListChannels"}
    steps:
      - {call: ListChannels, with: {NextToken: made-up}, error: [InvalidArgumentException, ValidationException, ExpiredNextTokenException]}
