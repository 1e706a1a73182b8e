package server_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/prompts"
	"corbel/tools"
)

// TestToolList pins what a model reads before its first call, and keeps it within the clients' limits.
func TestToolList(t *testing.T) {
	list, err := connect(t, t.TempDir()).ListTools(t.Context(), nil)
	check(t, err)
	compact, err := json.Marshal(list.Tools)
	check(t, err)
	if len(list.Tools) != len(tools.All) || len(list.Tools) > 18 || len(compact) >= 20_000 {
		t.Errorf("%d of %d tools are listed, in %d bytes; the limits are 18 and 20,000", len(list.Tools), len(tools.All), len(compact))
	}
	for _, tool := range list.Tools {
		schema := tool.InputSchema.(map[string]any)
		for key := range schema {
			if !slices.Contains([]string{"type", "properties", "required", "additionalProperties"}, key) {
				t.Errorf("%s: clients drop or rewrite a schema with %s at its top", tool.Name, key)
			}
		}
		for name, property := range schema["properties"].(map[string]any) {
			if property := property.(map[string]any); property["description"] == nil || property["type"] == nil {
				t.Errorf("%s: the argument %s needs a type and a description", tool.Name, name)
			}
		}
	}
	indented, err := json.MarshalIndent(list.Tools, "", "  ")
	check(t, err)
	golden(t, "testdata/tools.json", append(indented, '\n'))
}

var toolName = regexp.MustCompile("`([a-z_]+)`")

func TestInstructions(t *testing.T) {
	text := connect(t, t.TempDir()).InitializeResult().Instructions
	opening, _, _ := strings.Cut(text, "\n")
	if !strings.Contains(opening, "`context`") || len(opening) > 250 || len(text) > 4096 {
		t.Errorf("the opening must name the first call in 250 bytes, and the whole fit 4096; they take %d and %d", len(opening), len(text))
	}
	for _, prompt := range prompts.All {
		if text += prompt.Body; strings.Count(prompt.Body, "$ARGUMENTS") != 1 {
			t.Errorf("the prompt %s needs a body, with one place for its argument", prompt.Name)
		}
	}
	for _, role := range prompts.Roles {
		text += role.Instructions()
		for _, match := range toolName.FindAllStringSubmatch(role.Body, -1) {
			if !slices.Contains(role.Tools, match[1]) {
				t.Errorf("the %s is told to use %s, which it lacks", role.Name, match[1])
			}
		}
	}
	run, err := tools.Find("run")
	check(t, err)
	for _, match := range regexp.MustCompile(`(?:action|or with) "(\w+)"`).FindAllStringSubmatch(text, -1) {
		if !slices.Contains(run.Schema().Properties.Value("action").Enum, any(match[1])) {
			t.Errorf("run has no action %s", match[1])
		}
	}
	for _, match := range toolName.FindAllStringSubmatch(text, -1) {
		if _, err := tools.Find(match[1]); err != nil && match[1] != "checkout" {
			t.Error(err)
		}
	}
}

func TestPrompt(t *testing.T) {
	s := connect(t, t.TempDir())
	for _, subject := range []string{" how `carts` cost $1 ", ""} {
		want := "Explain this part of the repository to me: " + strings.TrimSpace(subject) + "\n"
		result, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "explain", Arguments: map[string]string{"subject": subject}})
		check(t, err)
		if got := result.Messages[0].Content.(*mcp.TextContent).Text; !strings.HasPrefix(got, want) {
			t.Errorf("explain %q gives:\n%s", subject, got)
		}
	}
}

const referenceOpening = `# Tools

<!-- Written by ` + "`go test ./server -update`" + ` from the table in tools/tools.go. -->

Your agent calls these over MCP, and each is also a [command](commands.md) whose flags are its arguments.
An answer is text, includes every file that was saved before the call, and ends by naming its checkout.
Every tool also takes ` + "`checkout`" + `, the path of another worktree of the same repository.
`

// TestReference keeps docs/tools.md in step with the tools.
func TestReference(t *testing.T) {
	var doc strings.Builder
	doc.WriteString(referenceOpening)
	for _, tool := range tools.All {
		fmt.Fprintf(&doc, "\n## %s\n\n%s\n\n    corbel call %s '%s'\n\n", tool.Name, tool.Description, tool.Name, tool.Example)
		doc.WriteString("| Argument | Type | Meaning |\n| --- | --- | --- |\n")
		schema := tool.Schema()
		for name, property := range schema.Properties.FromOldest() {
			if name == "checkout" {
				continue
			}
			kind := strings.Replace(property.Type, "array", "list", 1)
			if property.Enum != nil {
				kind = "`" + strings.ReplaceAll(strings.Trim(fmt.Sprint(property.Enum), "[]"), " ", "`, `") + "`"
			}
			if slices.Contains(schema.Required, name) {
				kind += ", required"
			}
			meaning := strings.ReplaceAll(property.Description, "|", `\|`)
			if name == tool.Positional {
				meaning += " A command's words fill it."
			}
			fmt.Fprintf(&doc, "| `%s` | %s | %s |\n", name, kind, meaning)
		}
	}
	doc.WriteString("\n## Prompts\n\n| Prompt | Does | Argument |\n| --- | --- | --- |\n")
	for _, prompt := range prompts.All {
		fmt.Fprintf(&doc, "| `%s` | %s. | %s |\n", prompt.Name, prompt.Description, prompt.Hint)
	}
	doc.WriteString(referenceClosing)
	golden(t, "../docs/tools.md", []byte(doc.String()))
}

const referenceClosing = `
Each is also a [skill](clients.md#skills-and-subagents), which is how Codex gets them: ` + "`$corbel-explain how orders are paid`" + `.
As an MCP prompt in Claude Code, type ` + "`" + `/mcp__corbel__explain "how orders are paid"` + "`" + `; without the quotes it passes on only the first word.

## Resources

` + "`corbel://KIND/ID`" + ` is the answer of ` + "`inspect`" + ` for ` + "`KIND:ID`" + `, and its ids complete. The kinds are node, flow, rule, note, memory, run, todo and request.
The list of resources has the root and, once the checkout is indexed, the top level.
`
