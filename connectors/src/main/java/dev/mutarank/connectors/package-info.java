/** What the connectors share: calls to other servers, and a relay between topics. */
package dev.mutarank.connectors;
