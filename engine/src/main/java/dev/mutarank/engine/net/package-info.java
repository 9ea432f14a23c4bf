/** Small networks that train side by side as mutants. */
package dev.mutarank.engine.net;
