package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/evidence"
	"corbel/engine/guard"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/run"
)

// The most that the text of a verdict shows: of failures' outputs, of checks, of findings that ask
// for an action, of those that only inform, and of the bytes of a command.
const maxOutputs, maxChecks, maxFindings, maxRemarks, maxCommand = 3, 15, 20, 5, 200

type verdictAnswer struct {
	Verdict  guard.Action     `json:"verdict"`
	Next     string           `json:"next"`
	Run      *runBrief        `json:"run,omitempty"`
	Tree     string           `json:"tree"`
	Changed  int              `json:"changed_files"`
	Checks   []evidence.Check `json:"checks"`
	Findings []guard.Finding  `json:"findings"`
	Risk     guard.Risk       `json:"risk"`
	// Request asks for grants.
	Request *requestAnswer `json:"request,omitempty"`
}

var nextAfter = map[guard.Action]string{
	guard.Finalize: "nothing; the change is ready",
	guard.Repack:   "call context again, check the work against it, and verify again",
	guard.RunTests: "run `corbel verify` in your shell",
	guard.Repair:   "mend what is listed, and verify again",
	guard.Block:    "undo what is listed, or ask the person",
	guard.Review:   "show the findings to the person, who decides whether they stand",
}

func (c *call) judge(ctx context.Context, opened *run.Case) (*verdictAnswer, error) {
	verdict, err := c.runs().Judge(ctx, opened)
	if err != nil {
		return nil, runError(err, Verify)
	}
	changes := opened.Input.Changes
	a := &verdictAnswer{
		Verdict: verdict.Action, Next: nextAfter[verdict.Action], Tree: evidence.Tree(changes.Head), Changed: len(changes.Files),
		Checks: nonNil(opened.Input.Checks), Findings: verdict.Findings, Risk: verdict.Risk,
	}
	if opened.Run != nil {
		if a.Run, err = c.at(changes.Head).describeRun(ctx, opened.Run); err != nil {
			return nil, err
		}
		if verdict.Action != guard.Repair && verdict.Action != guard.RunTests {
			a.Next = a.Run.Next
		}
		a.Run.Next = a.Next
	}
	if !slices.ContainsFunc(a.Checks, func(check evidence.Check) bool { return check.Due() && check.State != evidence.Empty }) {
		a.ifUnproven("record a command that counts, with `corbel verify -- COMMAND`, and verify again")
	}
	return a, nil
}

func (a *verdictAnswer) finalized() bool { return a.Verdict == guard.Finalize }

// ifUnproven sets the next action, where all that is wanted is evidence.
func (a *verdictAnswer) ifUnproven(next string) {
	if a.Verdict != guard.RunTests {
		return
	}
	if a.Next = next; a.Run != nil {
		a.Run.Next = next
	}
}

func (a *verdictAnswer) write(p *page) {
	p.line("Verdict: %s.", a.Verdict)
	switch {
	case a.Run != nil:
		a.Run.write(p)
	case a.Changed == 0 && a.finalized():
		p.line("Nothing has changed, so nothing was checked. `corbel verify --base REV` judges commits too.")
		return
	default:
		p.line("Next: %s.", a.Next)
	}
	if writeChecks(p, a.Checks, ""); len(a.Checks) == 0 && a.Changed > 0 {
		p.heading("No code changed, so no check is needed.")
	}
	// The checks have said what the evidence guard would.
	findings := slices.DeleteFunc(slices.Clone(a.Findings), func(f guard.Finding) bool { return f.Guard == "evidence" && f.Action != "" })
	acting := len(findings)
	if i := slices.IndexFunc(findings, func(f guard.Finding) bool { return f.Action == "" }); i >= 0 {
		acting = i
	}
	writeVerdictFindings(p, "Findings:", findings[:acting], maxFindings)
	writeVerdictFindings(p, "Worth knowing:", findings[acting:], maxRemarks)
	if len(a.Checks) > 0 {
		p.heading("Risk: %s.", strings.TrimSuffix(fmt.Sprintf("%s: %s", a.Risk.Level, strings.Join(a.Risk.Reasons, "; ")), ": "))
	}
	if a.Request != nil {
		p.line("")
		a.Request.write(p)
	}
}

func writeVerdictFindings(p *page, heading string, findings []guard.Finding, most int) {
	writePart(p, heading, lists.PartOf(findings, most), "`corbel verify --json` has all", func(p *page, f guard.Finding) {
		if f.Action == "" {
			p.line("  %s", f)
		} else {
			p.line("  %s: %s", f.Action, f)
		}
	})
}

// writeChecks lists failures first, with their output, unless it is that of the proof whose id is shown.
func writeChecks(p *page, checks []evidence.Check, shown string) {
	if len(checks) == 0 {
		return
	}
	order := []evidence.State{evidence.Failed, evidence.Empty, evidence.Stale, evidence.Missing, evidence.Passed}
	checks = slices.Clone(checks)
	slices.SortStableFunc(checks, func(a, b evidence.Check) int { return slices.Index(order, a.State) - slices.Index(order, b.State) })
	p.heading("Checks:")
	quoted := map[string]bool{shown: true}
	for _, check := range lists.First(checks, maxChecks) {
		p.line("  %s: %s", check.State, checkLine(check))
		if check.Criterion != nil && check.State != evidence.Passed {
			p.line("    It is for node %s: %q", check.Criterion.Node, phrase.Cut(check.Criterion.Text, maxCommand))
		}
		for _, advice := range adviceOn(check) {
			p.line("    %s", advice)
		}
		if check.State == evidence.Failed && !quoted[check.Proof.ID] && len(quoted) <= maxOutputs {
			quoted[check.Proof.ID] = true
			p.quote(check.Proof.Output)
		}
	}
	p.cut(maxChecks, len(checks), "`corbel verify --json` has all")
}

func checkLine(check evidence.Check) string {
	line, proof := printable(check.String()), check.Proof
	switch {
	case proof == nil || check.State == evidence.Stale:
		return line
	case proof.Command == "" || proof.Command == check.Command:
		return fmt.Sprintf("%s (%s)", line, proof.Outcome())
	case check.Open:
		return fmt.Sprintf("%s (%s)", phrase.Cut(printable(proof.Command), maxCommand), proof.Outcome())
	}
	return fmt.Sprintf("%s (by `%s`: %s)", line, phrase.Cut(printable(proof.Command), maxCommand), proof.Outcome())
}

// adviceOn says how a check that has not passed can be met, where running it again is not all.
func adviceOn(check evidence.Check) (advice []string) {
	if check.State == evidence.Passed {
		return nil
	}
	if check.Unfit != "" {
		advice = append(advice, "corbel does not run it, as "+check.Unfit+". Have the command changed with propose, or record it yourself with `corbel verify -- COMMAND`.")
	}
	if check.Open && check.State != evidence.Failed {
		advice = append(advice, "No test runs for this change. Write one, or record a command that builds, checks or runs the changed code: `corbel verify -- COMMAND`.")
	}
	switch proof := check.Proof; {
	case proof == nil:
	case check.State == evidence.Stale && proof.Edited != nil:
		advice = append(advice, editedNote(proof))
	case check.State != evidence.Failed:
	case proof.TimedOut:
		advice = append(advice, "If it needs longer, use `corbel verify --timeout`, or verify.timeoutSeconds in the settings.")
	case proof.Command != "" && proof.Command != check.Command && check.Command != "":
		advice = append(advice, "If the failure is in other tests, `corbel verify` runs just these.")
	case proof.Tests == "" && check.Purpose == evidence.Tests && proof.Unequipped():
		advice = append(advice, "If this project runs its tests another way, record that with `corbel verify -- COMMAND`; --json lists the test files.")
	}
	return advice
}

func editedNote(proof *evidence.Proof) string {
	return "Files changed while it ran, which voids it: " + strings.Join(proof.Edited, ", ") + ". If it writes them on every run, have git ignore them."
}

// recordedAnswer is for a command or a report that the caller chose. It gives no verdict, as the work may be half done.
type recordedAnswer struct {
	State  evidence.State   `json:"state"`
	Proof  *evidence.Proof  `json:"proof"`
	Checks []evidence.Check `json:"checks"`

	masked bool
}

func (a *recordedAnswer) write(p *page) {
	p.line("Recorded as %s: %s.", a.State, strings.TrimPrefix(phrase.Cut(printable(a.Proof.Command), maxCommand)+"; "+a.Proof.Outcome(), "; "))
	p.quote(a.Proof.Output)
	if a.masked {
		p.line("It proves no test, as it would succeed though they failed. Join commands with && only.")
	} else if a.Proof.Edited != nil {
		p.line("%s", editedNote(a.Proof))
	}
	lacking := slices.DeleteFunc(slices.Clone(a.Checks), func(check evidence.Check) bool { return check.State == evidence.Passed })
	switch {
	case a.Proof.TimedOut:
		p.line("Next: mend it if it hangs, or give it longer with `corbel verify --timeout TIME -- COMMAND`.")
	case a.State == evidence.Failed:
		p.line("Next: mend the failure, and run it again.")
	case len(a.Checks) == 0:
		p.line("No code has changed, so no check is needed.")
	case len(lacking) == 0:
		p.line("Every check has passed. Next: when the work is done, verify gives the verdict.")
	default:
		p.line("Next: `corbel verify` runs the checks that are left, and gives the verdict.")
		writeChecks(p, lacking, a.Proof.ID)
	}
}

type runningChecks struct {
	ID      string `json:"id"`
	Running string `json:"running"`
}

func (a *runningChecks) write(p *page) {
	if a.Running == "" {
		p.line("No verdict yet: the change is being judged.")
	} else {
		p.line("No verdict yet: `%s` is running.", phrase.Cut(printable(a.Running), maxCommand))
	}
	p.line("Next: call wait with the id %s. Edit no code meanwhile, which would void the proof; verify with cancel stops it.", a.ID)
}

type cancelledChecks struct {
	Cancelled int `json:"cancelled"`
}

func (a *cancelledChecks) write(p *page) {
	if a.Cancelled == 0 {
		p.line("No check is running in this checkout.")
	} else {
		p.line("The checks were stopped, with all that they started. Those that had ended keep their proofs.")
	}
}
