package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/server/client"
)

const (
	// HTTPPath is where MCP is served.
	HTTPPath = "/mcp"
	// firstSessionless is the revision of the protocol that did away with sessions.
	firstSessionless = "2026-07-28"
	// sessionIdle is how long the session of an older client is kept without a request.
	sessionIdle = 24 * time.Hour
)

// loopback has the names by which the server may be addressed. The port is free, so that it can be forwarded.
var loopback = []string{"127.0.0.1", "localhost", "::1"}

// ServeHTTP serves MCP by Streamable HTTP until ctx ends, and starts indexing in the background.
func ServeHTTP(ctx context.Context, c *client.Client, listener net.Listener, door Door) error {
	web := &http.Server{Handler: httpHandler(c, door), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })() // Serve reports it
	go func() { _ = c.Warm(ctx) }()                            // a call meets the same error, and has someone to tell
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// httpHandler serves each revision of the protocol in its own way: the older ones with sessions, and the newer without.
func httpHandler(c *client.Client, door Door) http.Handler {
	host := New(c, clientsPatience)
	hostFor := func(*http.Request) *mcp.Server { return host }
	newer := mcp.NewStreamableHTTPHandler(hostFor, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	older := mcp.NewStreamableHTTPHandler(hostFor, &mcp.StreamableHTTPOptions{SessionTimeout: sessionIdle})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch origin := r.Header.Get("Origin"); {
		case !slices.Contains(loopback, strings.ToLower((&url.URL{Host: r.Host}).Hostname())):
			http.Error(w, "corbel answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			http.Error(w, "corbel answers no other site's page.", http.StatusForbidden)
		case r.URL.Path != HTTPPath:
			http.Error(w, "corbel serves MCP at "+HTTPPath+".", http.StatusNotFound)
		case !strings.EqualFold(scheme, "Bearer") || !door.opensTo(strings.TrimSpace(token)):
			w.Header().Set("WWW-Authenticate", `Bearer realm="corbel"`)
			http.Error(w, "Send the token that `corbel mcp --token` prints, as Authorization: Bearer TOKEN.", http.StatusUnauthorized)
		case r.Header.Get("Mcp-Protocol-Version") >= firstSessionless:
			newer.ServeHTTP(w, r)
		default:
			older.ServeHTTP(w, r)
		}
	})
}
