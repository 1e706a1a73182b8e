package phrase

import (
	"fmt"
	"time"
)

// Duration gives a length of time to the second, without the units at its end that are zero: "2h", "1h30m" or "1m30s".
func Duration(d time.Duration) string {
	d = d.Round(time.Second)
	switch hours, minutes := int(d.Hours()), int(d.Minutes())%60; {
	case d%time.Minute != 0:
		return d.String()
	case hours == 0:
		return fmt.Sprintf("%dm", minutes)
	case minutes == 0:
		return fmt.Sprintf("%dh", hours)
	default:
		return fmt.Sprintf("%dh%dm", hours, minutes)
	}
}
