/** Reads the labeling queue from its topics, and lets labelers claim and label its inputs. */
package dev.mutarank.streams.queue;
