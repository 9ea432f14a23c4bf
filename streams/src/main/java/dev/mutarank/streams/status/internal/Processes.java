package dev.mutarank.streams.status.internal;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Counts the processes of each role, from its consumer group. */
record Processes(Deployment deployment, Admin admin) {
  Map<String, Integer> byRole() {
    Map<String, Integer> roles = new LinkedHashMap<>();
    roles.put(Diagnosis.TOPOLOGY, processesIn(deployment.topologyGroup()));
    roles.put(Diagnosis.WORKER, processesIn(deployment.workerGroup()));
    roles.put(Diagnosis.TRAINER, processesIn(deployment.trainerGroup()));
    return roles;
  }

  /** Each thread of a topology is a member, named for its process and then its own number. */
  private int processesIn(String group) {
    try {
      return (int)
          deployment.await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
              .flatMap(found -> found.members().stream())
              .map(Processes::processOf)
              .distinct()
              .count();
    } catch (KafkaUnavailableException e) {
      if (e.isCausedBy(GroupIdNotFoundException.class)) {
        return 0;
      }
      throw e;
    }
  }

  private static String processOf(MemberDescription member) {
    return member.clientId().contains("-StreamThread-")
        ? member.groupInstanceId().orElse(member.clientId()).replaceFirst("-\\d+(-consumer)?$", "")
        : member.consumerId();
  }
}
