/** The prepare command and its flags. Unstable: it may change in any release. */
package dev.mutarank.app.internal.prepare;
