/** The doctor command. Unstable: it may change in any release. */
package dev.mutarank.app.internal.doctor;
