/** Turns the events of KServe's logger into inputs. */
package dev.mutarank.connectors.kserve;
