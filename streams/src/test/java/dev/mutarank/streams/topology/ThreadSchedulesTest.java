package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ThreadSchedulesTest {
  private final ThreadSchedules schedules = new ThreadSchedules();

  @Test
  void theProcessorsOfOneThreadAndTopologyShareASchedule() throws Exception {
    ThreadSchedules.Schedule own = schedules.ofCurrentThread();

    assertThat(ofNewThread()).isNotEqualTo(own);
    assertThat(new ThreadSchedules().ofCurrentThread()).isNotEqualTo(own);
    assertThat(schedules.ofCurrentThread()).isSameAs(own);
  }

  @Test
  void aThreadThatDiedDuringACommitDoesNotHoldUpItsReplacement() throws Exception {
    assertThat(ofNewThread().commits().isDue("old partition", 1_000, 1_000)).isTrue();
    assertThat(ofNewThread().commits().isDue("new partition", 1_000, 1_000)).isTrue();
  }

  /** Kafka Streams may give a replacement the name of the dead thread. */
  private ThreadSchedules.Schedule ofNewThread() throws Exception {
    FutureTask<ThreadSchedules.Schedule> asked = new FutureTask<>(schedules::ofCurrentThread);
    Thread thread = new Thread(asked, "StreamThread-1");
    thread.start();
    thread.join();
    return asked.get();
  }
}
