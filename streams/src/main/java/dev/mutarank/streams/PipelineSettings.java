package dev.mutarank.streams;

import java.util.Optional;
import java.util.Set;

/**
 * How one process serves a bundle.
 *
 * @param method a ranking method to publish at the start, in place of the active one
 */
public record PipelineSettings(
    Set<Role> roles, String device, Optional<String> method, QueueSettings queue) {}
