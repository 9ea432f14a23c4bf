/** What any command needs of its process. Unstable: it may change in any release. */
package dev.mutarank.app.internal.console;
