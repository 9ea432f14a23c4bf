/** Records that only the topology's stores hold. These classes are unstable and may change. */
package dev.mutarank.schemas.avro.internal;
