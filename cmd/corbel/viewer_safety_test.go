package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// fetch sends a request to the project's viewer. Headers come in pairs, and a body makes it a POST.
func (p project) fetch(link, body string, headers ...string) (status int, text string) {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), map[bool]string{true: "GET", false: "POST"}[body == ""], link, strings.NewReader(body))
	p.must(err)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	p.must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	p.must(err)
	if policy := response.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		p.t.Errorf("%s has the policy %q", link, policy)
	}
	return response.StatusCode, string(data)
}

func (p project) address() *url.URL {
	address, err := url.Parse(p.status().Viewer)
	p.must(err)
	return address
}

func TestViewerRefusesStrangers(t *testing.T) {
	p := shopWithPlan(t)
	at := p.address()
	link, origin := at.String(), "http://"+at.Host
	for name, request := range map[string][]string{
		"no key":               {origin + "/"},
		"no key for an answer": {origin + "/api/level"},
		"a wrong key":          {origin + "/aaaaaaaaaaaaaaaa/api/level"},
		"no key for events":    {origin + "/x/api/events"},
		"another host":         {link + "api/level", "Host", "rebound.test:" + at.Port()},
		"another port":         {link + "api/level", "Host", "127.0.0.1:1"},
		"another origin":       {link + "api/level", "Origin", "http://127.0.0.1:1"},
		"an opaque origin":     {link + "api/level", "Origin", "null"},
	} {
		if status, text := p.fetch(request[0], "", request[1:]...); status != http.StatusForbidden || strings.Contains(text, "shop") {
			t.Errorf("%s: %d %s", name, status, text)
		}
	}
	if status, text := p.fetch(link+"api/level", "", "Host", "localhost:"+at.Port()); status != http.StatusOK || !strings.Contains(text, "Payments") {
		t.Errorf("as localhost: %d %s", status, text)
	}
	if sockets, err := os.ReadFile("/proc/net/tcp"); err == nil {
		var port int
		_, _ = fmt.Sscan(at.Port(), &port)
		contains(t, string(sockets), fmt.Sprintf("0100007F:%04X 00000000:0000 0A", port))
	}

	b := newBrowser(t)
	b.do(chromedp.Navigate(origin + "/"))
	b.sees("body", "lacks the key", "corbel open")
}

func TestAnAgentsLinkReadsButCannotDecide(t *testing.T) {
	p := shopWithPlan(t)
	token := "ghp_" + "x7Kq2mV9pL4wZ8nB3cR6tY1dF5gH0jS2aE4u"
	p.Write(".env", "PASSWORD=hunter2\n")
	p.Write("mail/key.go", "package mail\n\n// Key is "+token+"\nconst Key = \""+token+"\"\n")
	_, id, link := p.proposeRefunds()
	at := p.address()
	for _, path := range []string{"code?target=.env", "code?target=mail/key.go", "code?target=mail/key.go:Key", "code?target=../" + filepath.Base(p.Root) + "/.git/config", "search?q=Key"} {
		if _, text := p.fetch(at.String()+"api/"+path, ""); strings.Contains(text, "hunter2") || strings.Contains(text, token[4:20]) || strings.Contains(text, "repositoryformatversion") {
			t.Errorf("%s gives away %s", path, text)
		}
	}

	b := newBrowser(t)
	b.open(link)
	b.sees(".panel", "Let customers", "can read but not decide", "corbel open")
	b.lacks(".accept")
	decision := `{"hash": "` + evaluate[string](b, `(await (await fetch("api/request?id=" + %s)).json()).hash`, id) + `", "answers": [{}, {}, {}, {"accepted": true}]}`
	decide, origin := at.String()+"api/decide?id="+id, "http://"+at.Host
	for _, token := range []string{"", strings.Trim(at.Path, "/")} {
		for _, target := range []string{decide, at.String() + "api/answer?id=k3f9x2ab"} {
			if status, text := p.fetch(target, decision, "Origin", origin, "Corbel-Token", token); status != http.StatusForbidden || !strings.Contains(text, "corbel open") {
				t.Errorf("%s with the token %q: %d %s", target, token, status, text)
			}
		}
	}

	pairing := p.pairingLink()
	b.another().open(pairing)
	b.sees(".accept") // the tab that was open learns of it
	paired := evaluate[string](b, `localStorage.getItem("corbel.token")`)
	for _, from := range []string{"", "http://127.0.0.1:1"} {
		if status, _ := p.fetch(decide, decision, "Origin", from, "Corbel-Token", paired); status != http.StatusForbidden {
			t.Errorf("a decision from the origin %q gives %d", from, status)
		}
	}
	stored, err := os.ReadFile(p.Path(".git/corbel/viewer.json"))
	if err != nil || strings.Contains(string(stored), paired) {
		t.Errorf("the token is stored as it is, or not at all: %v", err)
	}
	late := newBrowser(t)
	late.open(pairing)
	late.sees(".notice", "has been used")
	late.sees("header", "read-only")
	contains(t, p.run("inspect", "request:"+id), "waits for a person")
	if status, text := p.fetch(decide, decision, "Origin", origin, "Corbel-Token", paired); status != http.StatusOK {
		t.Errorf("the same decision from the paired page gives %d %s", status, text)
	}
}

func TestOpenGivesThePairingCodeOnlyToAPerson(t *testing.T) {
	p := shopWithPlan(t)
	bin := t.TempDir()
	for _, name := range []string{"xdg-open", "open"} {
		p.must(os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho \"$1\" | tee \"$0.got\" >\"${0%/*}/got\"; echo \"$1\"\n"), 0o755))
	}
	withBrowser := p.with("BROWSER=any", "PATH="+bin+":"+os.Getenv("PATH"))
	opened := func() string {
		link, err := os.ReadFile(filepath.Join(bin, "got"))
		p.must(err)
		return strings.TrimSpace(string(link))
	}
	link := p.status().Viewer
	contains(t, p.run("open"), "Parts:", "view: "+link, "in your own terminal")
	onTerminal, err := converse(p.with("CLAUDECODE=1").command("open"), nil)
	p.must(err)
	for _, output := range []string{p.run("open"), p.run("open", "--json"), onTerminal, withBrowser.run("open")} {
		if !strings.Contains(output, link) || strings.Contains(output, "code=") {
			t.Errorf("corbel open prints:\n%s", output)
		}
	}
	contains(t, opened(), link+"#/pair?code=")
	if withBrowser.with("CLAUDECODE=1").run("open"); opened() != link {
		t.Errorf("for an agent, the browser gets %s", opened())
	}
	p.run("daemon", "stop")
	contains(t, p.with("CI=true").run("open"), "Parts:", "There is no viewer")
}

func TestLinksAndPairingOutliveTheDaemon(t *testing.T) {
	p := shopWithPlan(t)
	b := p.pairedBrowser()
	link := p.status().Viewer
	p.run("daemon", "stop")
	b.sees(".notice", "Disconnected")
	p.Write("gifts/gifts.go", "package gifts\n")
	p.run("index")
	b.sees(card("gifts"))
	b.lacks(".notice")
	b.lacks(".access a")
	if now := p.status().Viewer; now != link {
		t.Errorf("the link was %s, and is %s", link, now)
	}

	worktree := filepath.Join(t.TempDir(), "other")
	p.Git("worktree", "add", "-q", worktree)
	b.open(p.in(worktree).status().Viewer)
	b.sees("h1", "other")
	b.lacks(card("gifts"))
	b.lacks(".access a")

	p.run("open", "--forget")
	if status, _ := p.fetch(link+"api/level", ""); status != http.StatusForbidden {
		t.Errorf("a forgotten link gives %d", status)
	}
	b.open(p.status().Viewer)
	b.sees("header", "read-only")
}

func TestViewerKeepsAFixedPort(t *testing.T) {
	p := shopWithPlan(t)
	before := p.status().Viewer
	holder, err := net.Listen("tcp4", "127.0.0.1:0")
	p.must(err)
	_, port, _ := strings.Cut(holder.Addr().String(), ":")
	if out, err := p.command("open", "--port", port).CombinedOutput(); err == nil || !strings.Contains(string(out), "cannot have port "+port) || p.status().Viewer != before {
		t.Errorf("asking for a port in use gives %v: %s", err, out)
	}
	p.must(holder.Close())
	contains(t, p.pairingLink("--port", port), "127.0.0.1:"+port+"/")
	p.run("daemon", "stop")
	if got := p.address().Port(); got != port {
		t.Errorf("after a restart the port is %s, not %s", got, port)
	}
}

func TestMarkupStaysText(t *testing.T) {
	p := shopWithPlan(t)
	const markup = `<img src=x onerror=alert(1)>`
	p.Write(markup+"/"+markup+".py", `"""`+markup+`"""`+"\nimport os\ndef shown():\n    '"+markup+"'\n")
	p.Write(markup+"/more.md", "# `"+markup+"`\n")
	p.Write(".corbel/nodes/mail.md", "---\nkind: '"+markup+"'\ntags: ['"+markup+"']\nattachments: ['javascript://alert(1)']\nedges: [{to: store, label: '<img src=x>'}]\n---\n# "+markup+"\n\n"+markup+" [click](javascript:alert(1)) ![picture](x.png)\n\n<script>alert(1)</script>\n")
	p.Write(".corbel/notes/aaaaaaaa.md", "---\nnode: mail\nkind: question\nauthor: '"+markup+"'\n---\n"+markup+"\n")
	p.Write(".corbel/rules/odd.md", "# "+markup+"\n\n"+markup+"\n")
	agent, err := p.session("")
	p.must(err)
	request := lastLink(p.ask(agent, "propose", map[string]any{"title": markup, "ops": []any{map[string]any{"op": "update", "type": "node", "id": "store", "title": markup, "why": markup}}}))
	b, link := p.pairedBrowser(), p.status().Viewer+"#/"
	for _, page := range []string{link + "code?target=shown", link + "code?target=" + url.QueryEscape(markup+"/more.md"), link + "matrix", link + "overview", link + "outline",
		link + "rules", link + "compare", link + "inbox", request, link + "map?card=mail"} {
		b.open(page)
		b.sees("main", markup)
		b.lacks(`main img, main script, a[href^="javascript"]`)
	}
	b.sees("aside .prose", markup, "<script>alert(1)</script>", "click")
	b.lacks(`main img, a[href^="javascript"]`)
}
