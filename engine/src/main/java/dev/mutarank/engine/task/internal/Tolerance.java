package dev.mutarank.engine.task.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.Numbers;
import java.math.BigDecimal;

/**
 * How far a number may be from its label and still be right.
 *
 * @param percent whether {@code amount} is in hundredths of the label
 */
public record Tolerance(double amount, boolean percent) {
  /** Reads {@code T} or {@code T%}. */
  public static Tolerance parse(String text) {
    boolean percent = text.strip().endsWith("%");
    String number = text.strip().replaceFirst("%$", "").strip();
    double amount = Numbers.isAmbiguous(number) ? Double.NaN : Numbers.parse(number);
    if (!(amount > 0 && amount < (percent ? 100 : Regression.LARGEST))) {
      throw new BadInputException(
          "--tolerance is %s; write a number above 0, such as 2.5, or a share of the label under 100%%, such as 10%%"
              .formatted(quote(text)));
    }
    return new Tolerance(amount, percent);
  }

  /** In decimals, so that 12.3 is no more than 3 from 9.3. */
  boolean allows(BigDecimal answer, BigDecimal label) {
    BigDecimal room = BigDecimal.valueOf(amount);
    return answer
            .subtract(label)
            .abs()
            .compareTo(percent ? room.multiply(label.abs()).movePointLeft(2) : room)
        <= 0;
  }

  /** The lowest label for which that answer is right. */
  public double lowest(double answer) {
    return percent ? answer / (1 + Math.signum(answer) * amount / 100) : answer - amount;
  }

  public double highest(double answer) {
    return -lowest(-answer);
  }

  public String inWords() {
    return BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString() + (percent ? "%" : "");
  }
}
