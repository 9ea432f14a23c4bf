/** The HTML reports. */
package dev.mutarank.app.report;
