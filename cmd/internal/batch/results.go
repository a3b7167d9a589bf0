package batch

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/flatiron/flatiron/parse/record"
)

// showResults shows the closing table where it tells the user something new, and always logs it.
func (r *run) showResults() []Result {
	results := make([]Result, len(r.tasks))
	for i, t := range r.tasks {
		results[i] = t.result
	}
	switch {
	case r.unattended() || r.DryRun || r.several && !r.Shared:
		r.tell(r.resultTable(), "")
	case r.Log != "":
		r.log.add(r.resultTable())
	}
	return results
}

func (r *run) resultTable() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(name string, c Counts, outcome string) {
		fmt.Fprintf(table, "%s\t%7d\t%8d\t%8d\t%s\n", record.Printable(name), c.Records, c.Repaired, c.Rejected, record.Printable(outcome))
	}
	fmt.Fprintln(table, "FILE\tRECORDS\tREPAIRED\tREJECTED\tRESULT")
	var total Counts
	unfinished := 0
	for _, t := range r.tasks {
		counts := t.result.Counts
		if t.result.Err != nil || t.result.outcome == "" {
			counts = Counts{}
			unfinished++
		}
		row(t.name, counts, cmp.Or(t.result.outcome, "interrupted"))
		total.Records += counts.Records
		total.Repaired += counts.Repaired
		total.Rejected += counts.Rejected
	}
	if len(r.tasks) > 1 {
		row(fmt.Sprintf("%d files", len(r.tasks)), total, fmt.Sprintf("%d failed", unfinished))
	}
	table.Flush()
	if r.DryRun {
		text.WriteString("This was a dry run: nothing was written.\n")
	}
	return text.String()
}
