/** What the worker and the topology share. It is unstable, and may change in any release. */
package dev.mutarank.streams.internal;
