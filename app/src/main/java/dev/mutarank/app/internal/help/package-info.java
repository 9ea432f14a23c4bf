/** The layout of {@code --help}, and shell completion. */
package dev.mutarank.app.internal.help;
