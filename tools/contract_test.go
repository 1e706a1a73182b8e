package tools

import (
	"flag"
	"reflect"
	"testing"

	"corbel/tools/contracttest"
)

var update = flag.Bool("update", false, "record additions in testdata/answers.txt")

// answers has what each tool may answer with. The snapshot holds their fields under the tool's name, so a type may be renamed.
var answers = map[string][]answer{
	"status":      {&statusAnswer{}},
	"map":         {&mapAnswer{}, &savedMap{}, &lensAnswer{}, &inventoryAnswer{}, &wiringAnswer{}},
	"context":     {&contextAnswer{}},
	"search":      {&searchAnswer{}},
	"inspect":     {&symbolAnswer{}, &fileAnswer{}, &linesAnswer{}, &claimedAnswer{}, &plannedAnswer{}, &ruleAnswer{}, &requestAnswer{}, &artifactAnswer{}, &workstreamAnswer{}, &sessionAnswer{}, &automationAnswer{}},
	"impact":      {&impactAnswer{}, &review{}, &pathAnswer{}},
	"check_rules": {&Checked{}, &suggestions{}},
	"diff":        {&diffAnswer{}, &graphDiff{}},
	"timeline":    {&timelineAnswer{}},
	"note":        {&noteAnswer{}},
	"memory":      {&memoryAnswer{}, &memoryList{}, &memoryChanged{}, &memoryImport{}},
	"propose":     {&proposeAnswer{}},
	"verify":      {&verdictAnswer{}, &recordedAnswer{}},
	"wait":        {&runningChecks{}, &cancelledChecks{}},
	"run":         {&runAnswer{}, &briefingAnswer{}, &sessionNoted{}, &sessionsAnswer{}, &jobAnswer{}, &queueAnswer{}},
	"todo":        {&todoAnswer{}, &todoList{}, &todoChange{}},
	"service":     {&serviceAnswer{}, &serviceList{}},
	"export":      {&exportAnswer{}},
	"worktree":    {&worktreeList{}, &worktreeReview{}, cleanedWorktrees{}, mergedWorktree{}},
}

// TestContract keeps the fields of the answers under --json.
func TestContract(t *testing.T) {
	var facts contracttest.Facts
	for tool, forms := range answers {
		for _, form := range forms {
			facts.AddShape(tool, reflect.TypeOf(form))
		}
	}
	for _, tool := range All {
		if answers[tool.Name] == nil {
			t.Errorf("list the answers of %s in this file", tool.Name)
		}
	}
	facts.Check(t, "testdata/answers.txt", *update)
}
