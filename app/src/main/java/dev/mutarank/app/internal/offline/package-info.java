/** Commands that work on files alone. Unstable: it may change in any release. */
package dev.mutarank.app.internal.offline;
