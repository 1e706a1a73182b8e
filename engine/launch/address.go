package launch

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"corbel/engine/lazy"
)

// localURL leaves out the query, which may hold a token.
var localURL = lazy.Regexp(`(https?)://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{1,5})\b((?:/[\w~%-]+(?:\.[\w~%-]+)*)*/?)`)

// address is a URL on this machine that a service has printed.
type address struct {
	url  string
	port int
}

func addressesIn(line string) (found []address) {
	if !strings.Contains(line, "://") {
		return nil
	}
	for _, m := range localURL().FindAllStringSubmatch(line, -1) {
		if m[2] == "0.0.0.0" || m[2] == "[::]" {
			m[2] = "localhost"
		}
		port, _ := strconv.Atoi(m[3]) // it is digits
		found = append(found, address{m[1] + "://" + m[2] + ":" + m[3] + m[4], port})
	}
	return found
}

// chooseURL prefers what was printed for one of the service's own ports, as it may also print those of what it calls.
func chooseURL(printed []address, declared, listening []int) string {
	own := declared
	if len(own) == 0 {
		own = listening
	}
	if i := slices.IndexFunc(printed, func(a address) bool { return len(own) == 0 || slices.Contains(own, a.port) }); i >= 0 {
		return printed[i].url
	} else if len(own) > 0 {
		return fmt.Sprintf("http://localhost:%d", own[0])
	}
	return ""
}

// accepts reports whether something listens on a port of the loopback interface.
func accepts(port int) bool {
	return slices.ContainsFunc([]string{"127.0.0.1", "::1"}, func(host string) bool {
		conn, err := net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(port)), time.Second)
		return err == nil && conn.Close() == nil
	})
}
