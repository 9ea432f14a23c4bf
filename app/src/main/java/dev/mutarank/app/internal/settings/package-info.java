/** Gives flags their values from a settings file and from the environment. */
package dev.mutarank.app.internal.settings;
