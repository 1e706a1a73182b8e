package integrations

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"corbel/integrations/setup"
	"corbel/prompts"
)

const trackedSettings = `
-- .mcp.json --
{"mcpServers": {"other": {"command": "other"}}}
-- .codex/config.toml --
model = "m" # ours
-- .cursor/mcp.json --
{
    "mcpServers": {}
}
-- .claude/settings.json --
{"permissions": {"allow": ["mcp__corbel__impact"]}}
-- .claude/settings.local.json --
{}
-- AGENTS.md --
# Agents
-- CLAUDE.md --
# Claude
`

func TestInstallIsIdempotentAndReversible(t *testing.T) {
	for name, archive := range map[string]string{
		"bare":      "",
		"tracked":   trackedSettings,
		"unignored": "-- .gitignore --\n!.c*/**\n",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			r := m.repo(archive)
			m.write(filepath.Join(m.home, ".claude.json"), "\xef\xbb\xbf{\r\n\t\"projects\": {}\r\n}")
			m.write(filepath.Join(m.home, "dotfiles", "codex.toml"), "# mine\nmodel = 'x'")
			m.must(os.Chmod(filepath.Join(m.home, "dotfiles", "codex.toml"), 0o660))
			m.must(os.Mkdir(filepath.Join(m.home, ".codex"), 0o755))
			m.must(os.Symlink("../dotfiles/codex.toml", filepath.Join(m.home, ".codex", "config.toml")))
			before := m.snapshot(r.Root)

			planned, err := m.try(r.Root, personal, true)
			m.must(err)
			m.same("after a dry run", before, m.snapshot(r.Root))
			m.same("the dry run's changes", m.install(r.Root, personal).Changes, planned.Changes)
			m.same("git status", "", r.Git("status", "--porcelain"))
			m.same("a second install", []setup.Change{}, m.install(r.Root, personal).Changes)
			m.count(filepath.Join(m.home, ".claude.json"), m.program, 1)

			m.install(r.Root, team)
			m.same("a second install for the team", []setup.Change{}, m.install(r.Root, team).Changes)
			m.count(filepath.Join(m.home, ".claude.json"), m.program, 0)
			r.Git("add", "--all")
			m.same("files that git ignores", "", r.Git("ls-files", "--others", ":!.claude/settings.local.json"))
			if diff := r.Git("diff", "--cached"); strings.Contains(diff, filepath.Dir(m.home)) || strings.Contains(diff, "required") {
				t.Errorf("the team's files have something of this machine:\n%s", diff)
			}
			r.Git("reset", "--quiet")
			for _, file := range []string{".mcp.json", ".cursor/mcp.json"} {
				m.count(r.Path(file), `"command": "corbel"`, 1)
			}
			m.count(r.Path(".codex/config.toml"), `command = "corbel"`, 1)
			m.count(r.Path("AGENTS.md"), "## corbel", 1)
			m.count(filepath.Join(m.home, ".codex", "config.toml"), "required = true\nenabled = false", 1)

			m.install(r.Root, personal)
			m.same("git status after going back", "", r.Git("status", "--porcelain"))
			report := m.uninstall(r.Root)
			m.same("after uninstall", before, m.snapshot(r.Root))
			m.same("what remains", []setup.Remnant(nil), report.Remains)
		})
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	m := newMachine(t)
	r := m.repo("")
	m.install(r.Root, personal)
	const config = ".codex/config.toml"
	r.Write(config, "model = 'm'\n"+setup.Read(r.Path(config)))
	m.install(r.Root, personal)
	report := m.uninstall(r.Root)
	m.same(config, "model = 'm'\n", setup.Read(r.Path(config)))
	if backups, _ := filepath.Glob(filepath.Join(report.Backups, "*config.toml*")); len(backups) != 1 {
		t.Errorf("backups in %q: %v", report.Backups, backups)
	}
}

func TestABadFileStopsEverything(t *testing.T) {
	for name, spoil := range map[string]func(m machine, path string){
		"not valid JSON":   func(m machine, path string) { m.write(path, `{"mcpServers": `) },
		"rename or remove": func(m machine, path string) { m.write(path, `{"mcpServers": {"corbel": {"command": "x"}}}`) },
		"not a regular":    func(m machine, path string) { m.must(os.MkdirAll(path, 0o755)) },
		"read-only":        func(m machine, path string) { m.write(path, "{}"); m.must(os.Chmod(path, 0o444)) },
		"leads out":        func(m machine, path string) { m.must(os.Symlink(m.home, filepath.Dir(path))) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			r := m.repo("")
			spoil(m, r.Path(".cursor/mcp.json"))
			before := m.snapshot(r.Root)
			_, err := m.try(r.Root, team, false)
			if err == nil || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), ".cursor/mcp.json") {
				t.Errorf("got %v", err)
			}
			m.same("after the refusal", before, m.snapshot(r.Root))
		})
	}
}

func TestATeammateChangesNoCommittedFile(t *testing.T) {
	author := newMachine(t)
	r := author.repo("")
	author.install(r.Root, team)
	r.Commit("Use corbel")
	r.Git("clean", "-fdXq")

	m := newMachine(t)
	m.install(r.Root, personal)
	m.count(filepath.Join(m.home, ".codex", "config.toml"), "required = true", 1)
	m.count(filepath.Join(m.home, ".claude.json"), "corbel", 0)
	m.same("what git ignores", ".claude/settings.local.json\n", r.Git("ls-files", "--others"))
	m.same("files that remain", 7+2*len(prompts.All)+3*len(prompts.Roles), len(m.uninstall(r.Root).Remains))
	m.same("git status", "", r.Git("status", "--porcelain", "--ignored"))
}

func TestCheckoutsShareEntries(t *testing.T) {
	m := newMachine(t)
	a, b := m.repo(trackedSettings), m.repo("")
	worktree := filepath.Join(t.TempDir(), "linked tree")
	a.Git("worktree", "add", "--quiet", "--detach", worktree)
	before := m.snapshot(a.Root)
	state, config := filepath.Join(m.home, ".claude.json"), filepath.Join(m.home, ".codex", "config.toml")
	m.install(b.Root, team)
	m.install(a.Root, personal)
	m.install(worktree, personal)
	m.count(state, `"corbel":`, 1)

	if len(m.uninstall(a.Root).Remains) == 0 {
		t.Error("uninstall did not list what the worktree still uses")
	}
	m.count(state, `"`+a.Root+`"`, 1)
	m.count(config, "enabled = true", 1)
	m.uninstall(worktree)
	m.count(state, "corbel", 0)
	m.count(config, "enabled = false", 1)
	m.uninstall(b.Root)
	m.same("after the last uninstall", before, m.snapshot(a.Root))
}

func TestUninstallTakesWhatARemovedWorktreeLeft(t *testing.T) {
	m := newMachine(t)
	r := m.repo("")
	before := m.snapshot(r.Root)
	worktree := filepath.Join(t.TempDir(), "gone")
	r.Git("worktree", "add", "--quiet", "--detach", worktree)
	m.install(worktree, personal)
	r.Git("worktree", "remove", "--force", worktree)
	m.same("what remains", []setup.Remnant(nil), m.uninstall(r.Root).Remains)
	m.same("after uninstall", before, m.snapshot(r.Root))
}

func TestAReplacedEntryIsNotReportedAsRemoved(t *testing.T) {
	m := newMachine(t)
	r := m.repo("")
	m.install(r.Root, team)
	changes := m.install(r.Root, personal).Changes
	want := setup.Change{Path: r.Path(".cursor/mcp.json"), Action: "updated", Added: []string{"the server"}, Removed: []string{}}
	m.same("the change", want, changes[slices.IndexFunc(changes, func(c setup.Change) bool { return c.Path == want.Path })])
}

func TestAPersonsOwnUserEntryIsLeftAlone(t *testing.T) {
	m := newMachine(t)
	r := m.repo(trackedSettings)
	const own = "[mcp_servers.corbel]\ncommand = 'corbel'\nargs = ['mcp']\n"
	config := filepath.Join(m.home, ".codex", "config.toml")
	m.write(config, own)
	m.install(r.Root, personal)
	m.same("after install", own, setup.Read(config))
	m.same("files that remain", 1, len(m.uninstall(r.Root).Remains))
	m.same("after uninstall", own, setup.Read(config))
}

func TestEntriesAreFoundWithoutTheLedger(t *testing.T) {
	m := newMachine(t)
	r := m.repo("")
	m.install(r.Root, personal)
	m.must(os.RemoveAll(os.Getenv("XDG_STATE_HOME")))
	m.uninstall(r.Root)
	m.same("files in the checkout", "", r.Git("ls-files", "--others"))
	m.count(filepath.Join(m.home, ".claude.json"), "corbel", 0)
}

func TestClientFoldersAndAProgramOffPath(t *testing.T) {
	m := newMachine(t)
	r := m.repo("-- AGENTS.md --\n# Agents\n")
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(m.home, "a"))
	t.Setenv("CODEX_HOME", filepath.Join(m.home, "b"))
	t.Setenv("PATH", filepath.SplitList(os.Getenv("PATH"))[1])
	m.install(r.Root, team)
	m.count(filepath.Join(m.home, "a", ".claude.json"), m.program, 1)
	m.count(filepath.Join(m.home, "b", "config.toml"), `PATH = "`+filepath.Dir(m.program)+":", 1)
	m.same("CLAUDE.md exists", false, setup.Exists(r.Path("CLAUDE.md")))
}

func TestChoose(t *testing.T) {
	m := newMachine(t)
	r := m.repo("")
	choose := func(names ...string) (chosen []string) {
		clients, err := Choose(m.site(r.Root), names)
		m.must(err)
		for _, c := range clients {
			chosen = append(chosen, c.Name)
		}
		return chosen
	}
	m.same("with no signs", Names(), choose())
	r.Write(".cursorrules", "")
	m.write(filepath.Join(m.home, ".codex", "config.toml"), "")
	m.same("found", []string{"codex", "cursor"}, choose())
	m.same("named", []string{"claude", "codex"}, choose("codex", " Claude", "codex"))
	_, err := m.site(r.Root).Install(t.Context(), Clients()[:1], nil, false)
	m.must(err)
	m.same("remembered", []string{"claude"}, choose())
	if _, err := Choose(m.site(r.Root), []string{"vim"}); err == nil || !strings.Contains(err.Error(), "claude, codex, cursor") {
		t.Errorf("an unknown client gave %v", err)
	}
}

func TestARelativeStateFolderIsPassedOver(t *testing.T) {
	m := newMachine(t)
	r := m.repo("-- a.txt --\n")
	t.Chdir(r.Root)
	t.Setenv("XDG_STATE_HOME", "state")
	_, err := m.site(r.Root).Install(t.Context(), Clients()[:1], nil, false)
	m.must(err)
	if setup.Exists(r.Path("state")) || !setup.Exists(filepath.Join(m.home, ".local/state/corbel/setup/ledger.json")) {
		t.Error("the ledger is not in the home folder")
	}
}
