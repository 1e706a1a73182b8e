package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"corbel/integrations/clienttest"
)

// withMounts is bothWays for a test that mounts.
func withMounts(t *testing.T, test func(project)) {
	bothWays(t, func(t *testing.T, way string) {
		clienttest.Isolate(t, func() { test(shopIn(t, way)) })
	})
}

// mount returns what undoes it, which is also done when the test ends.
func (p project) mount(args ...string) (undo func()) {
	p.t.Helper()
	if out, err := exec.Command("mount", args...).CombinedOutput(); err != nil {
		p.t.Fatalf("mount %q: %v: %s", args, err, out)
	}
	undo = func() { _ = exec.Command("umount", "--lazy", args[len(args)-1]).Run() }
	p.t.Cleanup(undo)
	return undo
}

// fill leaves no room on the disk of a folder.
func fill(dir string) (empty func() error) {
	name := filepath.Join(dir, "filler")
	_ = os.WriteFile(name, make([]byte, 16<<20), 0o600) // it is meant to fail
	return func() error { return os.Remove(name) }
}

func TestAFullDisk(t *testing.T) {
	withMounts(t, func(origin project) {
		disk := origin.t.TempDir()
		origin.mount("-t", "tmpfs", "-o", "size=12m", "tmpfs", disk)
		p := origin.cloned(filepath.Join(disk, "shop"))

		empty := fill(disk) // before corbel has ever run here
		p.answersOfTheCode()
		p.gives(2, `no space left on device.*make room`, "memory", "add", "Totals are in cents.")
		p.letsWorkThrough()
		p.must(empty())
		p.gives(0, `Saved`, "memory", "add", "Totals are in cents.")
		p.gives(0, `Added`, "todo", "add", "Add tax")

		p.run("export", "mermaid", "-o", ".git/map")
		exported := p.textOf(".git/map")

		empty = fill(disk)
		if p.gives(2, `write \S*\.git/map: no space left`, "export", "html", "-o", ".git/map"); p.textOf(".git/map") != exported {
			p.t.Error("an export that found no room has spoilt the one before it")
		}
		for range 2 { // under the daemon that is up, and then from a start
			p.gives(2, `no space left on device`, "todo", "add", "Add refunds")
			p.gives(2, `no space left on device`, "note", "add", "--node", "pay", "--text", "Net or gross?")
			p.gives(0, `Totals are in cents`, "memory", "list")
			p.gives(0, `Add tax`, "todo", "list")
			p.answersOfTheCode()
			p.letsWorkThrough()
			p.holdsToTheRule()
			p.run("daemon", "stop")
		}
		p.must(empty())
		p.keepsRecords()
		p.gives(0, `are sound`, "repair")
		if files := p.Git("status", "--porcelain", "--untracked-files=all"); strings.Count(files, "\n") != 2 || strings.Contains(p.log(), "panic") {
			p.t.Errorf("two todos were acknowledged, and the checkout has:\n%s\nThe log has:\n%s", files, p.log())
		}
	})
}

func TestAReadOnlyCheckout(t *testing.T) {
	withMounts(t, func(p project) {
		for _, used := range []bool{false, true} {
			undo := p.mount("--bind", "-o", "ro", p.Root, p.Root)
			p.answersOfTheCode()
			p.gives(0, `read-only file system`, "status")
			p.gives(1, `read-only file system.*see that .git can be written`, "todo", "add", "Add tax")
			p.gives(1, `read-only file system`, "memory", "add", "Totals are in cents.")
			p.gives(1, `no proof can be recorded.*read-only file system.*see that .git can be written`, "verify", "--", "true")
			if used {
				p.gives(0, `Add receipts`, "todo", "list")
				p.gives(0, `local records are left out.*read-only file system`, "memory", "list")
			}
			p.letsWorkThrough()
			p.holdsToTheRule()
			if undo(); !used {
				p.keepsRecords()
				p.run("daemon", "stop")
			}
		}

		// Only the files are read-only.
		p.mount("--bind", "-o", "ro", p.Path(".corbel"), p.Path(".corbel"))
		p.gives(2, `nothing was written.*read-only file system`, "todo", "add", "Add tax")
		p.gives(0, `Saved`, "memory", "add", "Totals are in cents.")
		p.gives(0, `Fees are in euros`, "memory", "list")
	})
}

// harm changes the largest file of a pattern in the state folder, with no daemon running.
func (p project) harm(pattern string, change func([]byte) []byte) {
	p.t.Helper()
	p.run("daemon", "stop")
	var name string
	var content []byte
	names, _ := filepath.Glob(p.Path(".git/corbel/" + pattern))
	for _, other := range names {
		if data, _ := os.ReadFile(other); len(data) >= len(content) {
			name, content = other, data
		}
	}
	if change == nil {
		p.must(os.Remove(name))
	} else {
		p.must(os.WriteFile(name, change(content), 0o600))
	}
}

func halve(data []byte) []byte { return data[:len(data)/2] }

func flip(data []byte) []byte {
	return slices.Concat(data[:30], []byte{^data[30]}, data[31:])
}

// The store's own tests do every harm to every file. These follow one of each kind to the user.
func TestDamagedRecords(t *testing.T) {
	bothWays(t, func(t *testing.T, way string) {
		p := shopIn(t, way)
		p.gives(0, `Saved`, "memory", "add", "Totals are in cents.")
		p.run("daemon", "stop")
		p.gives(0, `Added`, "todo", "add", "Add tax")

		p.harm("records/MANIFEST-*", nil)
		p.harm("records/marker.manifest.*", nil)
		const told = "the local records are damaged.*`corbel repair`"
		p.gives(0, told, "status")
		p.gives(0, told, "memory", "list")
		p.gives(0, `Add tax.*`+told, "todo", "list")
		p.gives(2, told, "timeline")
		p.gives(2, told, "memory", "add", "Fees are in euros.")
		p.gives(2, told, "backup")
		p.gives(1, `fail +records +the local records are damaged.*corbel repair`, "doctor")
		p.answersOfTheCode()
		p.letsWorkThrough()
		p.holdsToTheRule()
		p.with("CLAUDECODE=1").gives(1, `is for a person`, "repair")
		p.gives(0, `Nothing was lost`, "repair")
		p.gives(0, `Totals are in cents`, "memory", "list")
		p.gives(0, `^Saved`, "backup")

		// The write that is lost is the one that took a grant back.
		decide := func(args ...string) string {
			screen, err := converse(p.command(args...), typing("y"))
			p.must(err)
			return screen
		}
		decide("grant", "git status")
		p.run("daemon", "stop")
		decide("revoke")
		p.harm("records/*.log", halve)
		p.gives(0, `the last.* missing.*corbel repair`, "status")
		p.gives(0, `Something was lost.*records.damaged-`, "repair")
		if screen := decide("revoke"); strings.Contains(screen, "git status") {
			t.Errorf("the grant is back:\n%s", screen)
		}

		p.gives(0, `Saved`, "memory", "add", "Refunds take a week.")
		p.harm("records/*.sst", flip)
		p.gives(0, `cannot be read.*Something was lost`, "repair")
		decide("restore")
		p.gives(0, `Totals are in cents`, "memory", "list")
		p.keepsRecords()
		p.gives(0, `are sound`, "repair")
		p.gives(0, `What remains:.*your backups`, "uninstall", "--dry-run")
	})
}

func TestRepairNeedsNeitherTheSettingsNorTheJournal(t *testing.T) {
	bothWays(t, func(t *testing.T, way string) {
		p := shopIn(t, way)
		p.gives(0, `Saved`, "memory", "add", "Totals are in cents.")
		for _, broken := range []struct{ file, text, told string }{
			{".git/corbel/journal.json", `[{"path": ".corbel/nodes/ca`, `read the unfinished change`},
			{".corbel/project.json", "<<<<<<< ours\n{}\n=======\n{ }\n>>>>>>> theirs\n", `a merge conflict is not resolved`},
		} {
			p.harm("records/MANIFEST-*", nil)
			p.Write(broken.file, broken.text)
			p.gives(2, broken.told, "search", "Charge")
			p.gives(0, `Nothing was lost`, "repair")
			if now, err := os.ReadFile(p.Path(broken.file)); string(now) != broken.text {
				t.Errorf("repair left %s as %q, %v", broken.file, now, err)
			}
			p.Remove(broken.file)
			p.gives(0, `Totals are in cents`, "memory", "list")
		}
	})
}

func TestADamagedCache(t *testing.T) {
	bothWays(t, func(t *testing.T, way string) {
		p := shopIn(t, way)
		for _, c := range []struct {
			files  string
			change func([]byte) []byte
		}{{"*.sst", flip}, {"*.sst", halve}, {"*.sst", nil}, {"MANIFEST-*", flip}, {"MANIFEST-*", halve}, {"marker.manifest.*", nil}} {
			p.run("daemon", "stop")
			p.Remove(".git/corbel/index")
			p.run("index")
			p.harm("index/"+c.files, c.change)
			p.gives(0, `cart/cart.go:5 Total calls Charge`, "impact", "Charge")
			p.gives(0, `the cache was damaged, and was rebuilt`, "status")
		}
	})
}
