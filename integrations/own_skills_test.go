package integrations

import (
	"strings"
	"testing"

	"corbel/engine/skill"
	"corbel/integrations/setup"
)

const (
	ownSkill       = "-- .corbel/skills/deploy/SKILL.md --\n---\ndescription: Ship a release\n---\nRun !`make`.\n"
	claudesDeploy  = ".claude/skills/deploy/SKILL.md"
	othersDeploy   = ".agents/skills/deploy/SKILL.md"
	deploysPointer = "`.corbel/skills/deploy/SKILL.md`"
)

func (m machine) installSkills(root string) []setup.Change {
	m.Helper()
	report, err := m.site(root).InstallSkills(m.Context(), Clients())
	m.must(err)
	return report.Changes
}

func TestAProjectsSkillComesAndGoes(t *testing.T) {
	m := newMachine(t)
	r := m.repo(ownSkill)
	before := m.snapshot(r.Root)
	m.install(r.Root, personal)
	for _, name := range []string{claudesDeploy, othersDeploy} {
		m.count(r.Path(name), deploysPointer, 1)
		m.count(r.Path(name), "Ship a release", 1)
		m.count(r.Path(name), "make", 0)
	}
	m.same("git status", "", r.Git("status", "--porcelain"))
	m.same("a second install", []setup.Change{}, m.installSkills(r.Root))

	m.must(skill.Switch(r.Root, false, "deploy"))
	m.installSkills(r.Root)
	m.same("it is left", false, strings.Contains(r.Git("ls-files", "--others"), "deploy"))
	m.count(r.Path(".git/info/exclude"), "deploy", 0)
	m.count(r.Path(planSkill), "Plan this change", 1)

	m.must(skill.Switch(r.Root, true, "deploy"))
	m.installSkills(r.Root)
	m.count(r.Path(othersDeploy), deploysPointer, 1)
	m.uninstall(r.Root)
	m.same("after uninstall", before, m.snapshot(r.Root))
}

func TestAClientsOwnSkillOfTheSameNameStays(t *testing.T) {
	m := newMachine(t)
	r := m.repo(ownSkill)
	r.Write(claudesDeploy, "Mine.\n")
	m.installSkills(r.Root)
	m.count(r.Path(othersDeploy), deploysPointer, 1)
	r.Remove(".corbel/skills")
	m.installSkills(r.Root)
	m.same("the files left", claudesDeploy+"\n", r.Git("ls-files", "--others"))
	m.same("its text", "Mine.\n", setup.Read(r.Path(claudesDeploy)))
}

func TestATeamsSkillGoesOnceItIsOff(t *testing.T) {
	m := newMachine(t)
	r := m.repo(ownSkill)
	m.install(r.Root, team)
	r.Commit("Install")
	m.must(skill.Switch(r.Root, false, "deploy"))
	m.installSkills(r.Root)
	m.same("git status", " D "+othersDeploy+"\n D "+claudesDeploy+"\n M .corbel/skills/deploy/SKILL.md\n", r.Git("status", "--porcelain"))
}
