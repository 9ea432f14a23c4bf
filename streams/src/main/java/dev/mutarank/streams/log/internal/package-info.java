/** The events that a serving process logs, and the model that each is about. */
package dev.mutarank.streams.log.internal;
