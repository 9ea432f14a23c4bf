/** Commands that run as a server. Unstable: it may change in any release. */
package dev.mutarank.app.internal.serve;
