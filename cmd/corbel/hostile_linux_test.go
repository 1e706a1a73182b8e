package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// hostile is a project that its author means to do harm. Its processes are under a cap on memory.
type hostile struct {
	agent
	// outside is a folder that nothing may open, and watch the inotify descriptor that tells if something does.
	outside string
	watch   int
	breach  string
}

func newHostile(t *testing.T) hostile {
	a := agentIn(t, "-- go.mod --\nmodule example.com/shop\n-- pay/pay.go --\npackage pay\n\nfunc Refund() {}\n", "claude")
	h := hostile{agent: a, outside: t.TempDir(), breach: filepath.Join(t.TempDir(), "breach")}
	h.project = asPerson(a).with(breachFile + "=" + h.breach)
	var err error
	h.watch, err = syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	h.must(err)
	t.Cleanup(func() { _ = syscall.Close(h.watch) })
	for _, dir := range []string{"nodes", "todos", "memory", "skills", "."} {
		dir = filepath.Join(h.outside, dir)
		h.must(os.MkdirAll(dir, 0o700))
		for _, name := range []string{"a.md", "project.json", "settings.json", "SKILL.md"} {
			h.must(os.WriteFile(filepath.Join(dir, name), []byte(canary+" refund\n"), 0o600))
		}
		_, err = syscall.InotifyAddWatch(h.watch, dir, syscall.IN_OPEN|syscall.IN_MODIFY|syscall.IN_CREATE|syscall.IN_DELETE|syscall.IN_MOVE|syscall.IN_ATTRIB)
		h.must(err)
	}
	return h
}

// harm matches what no output may have: the canary, a crash, or a control sequence for the terminal.
var harm = regexp.MustCompile(canary + `|panic|fatal error|goroutine \d+|DATA RACE|daemon went away|\x1b`)

// try runs a command that must exit with a code, and returns all that it said.
func (h hostile) try(code int, input string, words ...string) string {
	h.t.Helper()
	var out bytes.Buffer
	cmd := h.command(words...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &out
	h.must(cmd.Start())
	hung := time.AfterFunc(5*time.Minute, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait() // the exit code is judged below
	hung.Stop()
	if cmd.ProcessState.ExitCode() != code {
		h.t.Errorf("%.80q ended with %v, and not %d: %.400q", words, cmd.ProcessState, code, out.String())
	}
	said := out.String() + h.log()
	if strings.HasPrefix(said, "%PDF") { // its streams are deflated
		said = strings.ReplaceAll(said, "\x1b", "")
	}
	if harm.MatchString(said) {
		h.t.Errorf("%.80q: %.1500q", words, said[max(0, harm.FindStringIndex(said)[0]-100):])
	}
	events := make([]byte, 64<<10)
	if n, _ := syscall.Read(h.watch, events); n > 0 {
		h.t.Errorf("%.80q reached outside the checkout: %q", words, regexp.MustCompile(`[\w.]{3,}`).FindAll(events[:n], 10))
	}
	if breach, err := os.ReadFile(h.breach); err == nil {
		h.t.Fatalf("%.80q: %s", words, breach)
	}
	if _, err := os.Stat(h.Path("ran")); err == nil {
		h.t.Fatalf("%.80q took a name for a command or an option", words)
	}
	return out.String()
}

func (h hostile) says(code int, line string, wanted ...string) {
	h.t.Helper()
	said := h.try(code, "", strings.Fields(line)...)
	for _, want := range wanted {
		if !strings.Contains(said, want) {
			h.t.Errorf("%s lacks %q:\n%.3000s", line, want, said)
		}
	}
}

func (h hostile) hooks(files ...string) {
	h.try(0, h.payload("SessionStart", object{"source": "startup"}), "hook", h.client)
	for _, name := range files {
		use := object{"tool_name": "Edit", "tool_use_id": name, "tool_input": object{"file_path": h.Path(name), "old_string": "text", "new_string": "other"}}
		h.try(0, h.payload("PreToolUse", use), "hook", h.client)
		h.try(0, h.payload("PostToolUse", use), "hook", h.client)
	}
	for _, event := range []string{"PreToolUse", "PostToolUse", "Stop"} {
		h.try(0, h.payload(event, object{"tool_name": "Bash", "tool_use_id": "shell", "tool_input": object{"command": "ls"}}), "hook", h.client)
	}
}

// readAll makes each reading call that the canaries' test knows, so that a new one is tried here too.
// failing has the exit codes that are not 0, by a call's face or by its arguments.
func (h hostile) readAll(failing map[string]int) {
	reading, _, _ := strings.Cut(probes, "tool run cancel")
	for line := range strings.Lines(reading) {
		face, arguments, _ := strings.Cut(line, "|")
		words, arguments := strings.Fields(face), strings.Trim(arguments, " !+\n")
		code := cmp.Or(failing[strings.Join(words, " ")], failing[arguments])
		switch {
		case len(words) == 0 || strings.Contains(arguments, "$"):
		case words[0] == "command":
			h.try(code, "", append(words[1:], strings.Fields(arguments)...)...)
		case words[0] == "tool" && len(words) == 2:
			h.try(code, "", "call", words[1], arguments)
		case words[0] == "tool":
			h.try(code, "", "call", words[1], strings.Replace(fmt.Sprintf(`{"action": %q, %s`, words[2], arguments[1:]), ", }", "}", 1))
		}
	}
}

func TestHostileRepository(t *testing.T) {
	h := newHostile(t)
	h.plantGiantCommit()
	h.plantLinks()
	h.plantNames()
	h.plantNesting()
	h.plantBombs()
	h.plantCommands()
	h.Write("pipe.go", "package shop\n")
	h.Write("grown.go", "package shop\n")
	h.Commit("Plant")
	h.fifo("pipe.go")
	for _, name := range []string{"grown.go", "huge/package.json", "huge/README.md", ".corbel/nodes/huge.md", ".corbel/todos/huge.md"} {
		h.giant(name)
	}

	h.try(0, "", "index")
	daemon := h.daemon()
	h.readAll(map[string]int{
		// These would leave out a broken record.
		"tool export": exitError, "command export chunks": exitError, "command export mermaid": exitError, "command export svg": exitError, "command export drawio": exitError,
		"command export html": exitError, "command export pdf": exitError, "command export json": exitError, "command agents-md": exitError,
		// What these ask for is not here.
		`{"target": "session:claude:one"}`: exitError, "command import": exitError, "command bench": exitError, "command bench tasks": exitError,
		"command doctor": exitRefused,
	})
	h.try(exitError, "", "inspect", "linked/a.md")
	for _, target := range []string{"linked.go", "grown.go", "pipe.go", "n/n.ts", "node:up", "node:hen", "node:link500", "memory:up", "--output=ran", "inventory:routes", "inventory:commands"} {
		h.try(0, "", "inspect", "--", target)
	}
	h.try(exitError, "", "check", "--base=--output=ran")
	h.try(exitError, "", "check", "--base", "HEAD~1")
	h.try(0, "", "call", "diff", `{"range": "--output=ran..HEAD"}`)
	h.try(0, "", "search", "--", slowGlob)
	h.try(exitError, "", "memory", "import", "linked")
	h.try(exitError, "", "call", "propose", `{"from": "import", "names": ["linked/a.md"]}`)
	h.try(0, "", "run", "start", "--nodes", "pay", "refund")
	h.Write("pay/pay.go", "package pay\n\nfunc Refund() { _ = 1 }\n")
	h.hooks("linked.go", "linked/a.md", "grown.go", "pipe.go", ".corbel/nodes/huge.md", "pay/pay.go")
	h.says(0, "call verify {}", "grant")
	h.try(0, "", "run", "rollback")
	h.says(0, "status --limit 200", "grown.go", "larger than 2 MiB", "a symbolic link or a special file", "nested more than 500 levels deep", "nested more than 1000 levels deep", "too many keys")
	h.says(0, "map --json", "its aliases stand for more than 2 MiB", "nested more than 100 levels deep", "the keys that lead here", "more than 256 patterns")
	h.says(0, "search Refund --kind symbols", "pay/pay.go")
	h.says(exitError, "-C buried status", "not inside a git repository")
	// Most exports are refused while a record is broken, so only now do they meet the names.
	for _, broken := range []string{"rules/bomb", "nodes/bomb", "nodes/dashes", "nodes/huge", "nodes/linked", "nodes/long-key", "nodes/slow"} {
		h.says(exitError, "export json", "mend it first: .corbel/"+broken+".md")
		h.Remove(".corbel/" + broken + ".md")
	}
	for format, wanted := range map[string]string{"mermaid": "flowchart", "svg": "</svg>", "drawio": "</mxfile>", "html": "<svg", "pdf": "%PDF", "json": "pay", "chunks": "Refund"} {
		h.says(0, "export "+format, wanted)
	}
	if now := h.daemon(); now != daemon {
		t.Errorf("the daemon was replaced; the log has:\n%s", h.log())
	}
}

// Each thing that corbel opens by name is in turn a link out, a FIFO and a gigabyte.
func TestHostileFilesOfOurOwn(t *testing.T) {
	t.Parallel()
	// working has the commands that need none of a place's files. The others must end with an error.
	working := map[string]string{"folder": "skills", "settings": "skills", "folders": "context skills backup init", "files": "context todo memory skills backup"}
	for place, names := range map[string]string{
		"folder":   ".corbel .claude .codex .cursor .agents",
		"settings": ".corbel/project.json",
		"folders":  ".corbel/nodes .corbel/flows .corbel/rules .corbel/notes .corbel/todos .corbel/memory .corbel/skills",
		"files": ".corbel/baseline.jsonl .corbel/nodes/pay.md .corbel/flows/structure.md .corbel/rules/a.md .corbel/todos/a.md .corbel/memory/a.md .corbel/skills/a/SKILL.md " +
			".mcp.json .claude/settings.json .codex/config.toml .cursor/mcp.json AGENTS.md CLAUDE.md",
	} {
		for form, plant := range map[string]func(hostile, string){"link": hostile.linkOut, "fifo": hostile.fifo, "giant": hostile.giant} {
			t.Run(place+"/"+form, func(t *testing.T) {
				h := newHostile(t)
				for name := range strings.FieldsSeq(names) {
					plant(h, name)
				}
				if form == "link" {
					h.Commit("Plant")
				}
				for _, line := range []string{"context refund", "check", "todo add refund", "memory add refund", "skills", "map --save", "backup", "init --team --yes --client claude,codex,cursor"} {
					words, code := strings.Fields(line), exitError
					if slices.Contains(strings.Fields(working[place]), words[0]) && (line != "backup" || form != "giant") { // a gigabyte is past a backup's limit
						code = 0
					}
					h.try(code, "", words...)
				}
				h.hooks()
				if place == "settings" {
					h.says(exitError, "status", ".corbel/project.json", map[string]string{"link": "escapes", "fifo": "not a regular file", "giant": "larger than 2 MiB"}[form])
				}
			})
		}
	}
}

func TestHostileSettings(t *testing.T) {
	h := newHostile(t)
	for text, reason := range map[string]string{
		nested("[", "", "]", 1_000_000):                                      "nested more than 1000 levels deep",
		`{"index": {"exclude": "` + slowGlob + `"}}`:                         "more than 256 patterns",
		`{"privacy": {"neverSend": "` + slowGlob + `"}}`:                     "more than 256 patterns",
		`{"commands": {"test": "` + nested("(", "a", ")", 1_000_000) + `"}}`: "longer than 16 KiB",
		`{"services": {"web": "` + nested("$(", "a", ")", 600_000) + `"}}`:   "longer than 16 KiB",
	} {
		h.Write(".corbel/project.json", text)
		h.says(exitError, "status", reason)
	}
}

// A link that stays inside the checkout can still reach git's settings, which name programs, and files that are never sent.
func TestHostileLinksInside(t *testing.T) {
	h := newHostile(t)
	h.Write("vault/a.md", "---\nstatus: ready\n---\n# "+canary+"\n")
	h.Write(".corbel/project.json", `{"privacy": {"neverSend": "vault/"}}`)
	for name, target := range map[string]string{".corbel/flows/.structure.md.new": "../../.git/config", ".corbel/todos": "../vault", "AGENTS.md": ".git/config"} {
		h.must(os.Symlink(target, h.place(name)))
	}
	h.Commit("Plant")
	before := h.Git("config", "--local", "--list")
	h.try(0, "", "map", "--save")
	h.says(exitError, "todo list", ".corbel/todos is a link")
	h.try(exitError, "", "init", "--team", "--yes", "--client", "codex")
	if saved, err := os.Lstat(h.Path(".corbel/flows/structure.md")); err != nil || !saved.Mode().IsRegular() || h.Git("config", "--local", "--list") != before {
		t.Errorf("a write went through a link: %v", err)
	}
}
