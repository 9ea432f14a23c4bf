/** Commands that talk to a running pipeline. Unstable: it may change in any release. */
package dev.mutarank.app.internal.client;
