package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"corbel/engine/audit"
	"corbel/engine/phrase"
	"corbel/engine/timeline"
)

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "audit [TEXT...]", Short: "List what was sent to agents, or the answers that held a text", GroupID: groupDecide, ValidArgsFunction: cobra.NoFileCompletions,
		Example: "  corbel audit --since 2h\n  corbel audit memory:k3f9x2ab\n  corbel audit --show q7w2m4zd",
	}
	var q audit.Query
	cmd.Flags().StringVar(&q.Session, "session", "", "only to this client, or to the session whose `ID` starts so")
	cmd.Flags().StringVar(&q.ID, "show", "", "print the answer of an `ID` as it was sent")
	cmd.Flags().IntVar(&q.Limit, "limit", 30, "most answers")
	since := cmd.Flags().String("since", "", "only from an `AGE` or a date on, such as 2h or 2026-03-01")
	wipe := cmd.Flags().Bool("clear", false, "delete the log")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		p, err := a.person("audit")
		if err != nil {
			return err
		}
		repo, err := a.client().Repo(cmd.Context())
		switch {
		case err != nil:
			return err
		case q.Limit < 1:
			return errors.New("limit must be at least 1")
		case *wipe && (len(words) > 0 || q.Session+q.ID+*since != ""):
			return errors.New("--clear deletes the whole log, and takes nothing else")
		case *wipe:
			if err := p.confirm("Delete the log of what was sent, for good?"); err != nil {
				return err
			} else if err := audit.Clear(repo); err != nil {
				return err
			}
			return a.print(actResult{Changed: true}, "Done.")
		case *since != "":
			if q.Since, err = timeline.Moment(*since, time.Now()); err != nil {
				return err
			}
		}
		// Some answers give a record's id without its kind.
		q.Holding = strings.TrimPrefix(strings.TrimPrefix(strings.Join(words, " "), "todo:"), "memory:")
		report, err := audit.Read(repo, q)
		switch {
		case err != nil:
			return err
		case q.ID != "" && len(report.Sent) == 0:
			return fmt.Errorf("no answer %q in the log; `corbel audit` lists them", q.ID)
		case a.json:
			return a.printJSON(report)
		case q.ID != "":
			p.showSent(report.Sent[0])
		default:
			p.listSent(report)
		}
		return nil
	}
	return cmd
}

func (p *person) showSent(s audit.Sent) {
	p.say("%s, to %s, in %s:\n%s\n\n%s", s.At.Local().Format(time.DateTime), cmp.Or(s.Session, "no known session"), s.Checkout, strings.TrimSpace(s.By+" "+s.Asked), strings.TrimSuffix(s.Text, "\n"))
	if s.Bytes > len(s.Text) {
		p.say("\nThe log has the first %d of its %d bytes.", len(s.Text), s.Bytes)
	}
}

func (p *person) listSent(report audit.Report) {
	rows := [][]string{{"ID", "TIME", "SESSION", "BYTES", "ANSWER"}}
	for _, s := range report.Sent {
		if s.Failed {
			s.By += " (failed)"
		}
		rows = append(rows, []string{s.ID, s.At.Local().Format(time.DateTime), phrase.Cut(cmp.Or(s.Session, "-"), 20), fmt.Sprint(s.Bytes), s.By + " " + phrase.Cut(s.Asked, 60)})
	}
	switch {
	case len(report.Sent) > 0:
		p.table(rows)
		p.say("`corbel audit --show ID` prints one as it was sent.")
	case report.From.IsZero():
		p.say("The log has no answer from that time.")
	default:
		p.say("No answer matches, back to %s.", report.From.Local().Format(time.DateTime))
	}
	if report.More {
		p.say("There are earlier ones; raise --limit.")
	}
	if report.Damaged > 0 {
		p.say("Damaged lines of the log, which were left out: %d.", report.Damaged)
	}
}
