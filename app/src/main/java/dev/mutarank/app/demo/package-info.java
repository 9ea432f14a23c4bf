/** Makes the demo's graph and model from the JDK's own classes. */
package dev.mutarank.app.demo;
