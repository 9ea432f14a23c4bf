/** What every part of the engine shares: errors for users, progress, seeds and batches. */
package dev.mutarank.engine;
