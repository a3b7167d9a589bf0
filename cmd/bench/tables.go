package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
)

// A table prints as Markdown, with its heading before its first row.
type table struct {
	heading string
	columns []string
	begun   bool
}

func (t *table) row(cells ...string) {
	if !t.begun {
		t.begun = true
		fmt.Printf("\n%s\n\n| %s |\n%s|\n", t.heading, strings.Join(t.columns, " | "), strings.Repeat("|---", len(t.columns)))
	}
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}

func (b *bench) wanted(table string, j job) bool {
	return b.only.MatchString(table + "/" + j.args + " " + j.prepare + " " + j.shape.name)
}

// trials sets a job up on one core, beside xsv if that is there.
func (b *bench) trials(j job, size int) (own, xsv *trial, err error) {
	in, err := b.generate(j.shape, size)
	if err != nil {
		return nil, nil, err
	}
	if onPath("xsv") {
		yardstick, err := b.generate(*cmp.Or(j.yardstick, &j.shape), size)
		if err != nil {
			return nil, nil, err
		}
		xsv = &trial{command: []string{"xsv", "fmt", yardstick.path}, in: yardstick, cores: "0"}
	}
	if j.prepare != "" {
		if in, err = b.convert(in, strings.Fields(j.prepare), fmt.Sprint("-", size, cmp.Or(j.extension, ".csv"))); err != nil {
			return nil, nil, err
		}
	}
	own = &trial{command: []string{b.flatiron}, in: in, cores: "0", piped: j.piped, differs: strings.HasPrefix(j.args, "diff"), check: j.check}
	for arg := range strings.FieldsSeq(j.args) {
		own.command = append(own.command, strings.ReplaceAll(arg, "INPUT", in.path))
	}
	if !j.piped {
		own.command = append(own.command, in.path)
	}
	return own, xsv, nil
}

func (b *bench) headline() error {
	t := table{heading: fmt.Sprintf("Headline jobs, on %d MB:", b.megabytes),
		columns: []string{"Job", "Shape", "MB/s", "Times `xsv fmt`", "Target", "Gain from a second core", "Peak MB"}}
	for _, j := range headlineJobs {
		if !b.wanted("headline", j) {
			continue
		}
		one, xsv, err := b.trials(j, b.megabytes*1e6)
		if err != nil {
			return err
		}
		two := *one
		two.cores = "0,1"
		peak, err := b.verify(&two)
		if err = cmp.Or(err, race(b.runs, one, &two, xsv)); err != nil {
			return err
		}
		t.row(j.name(), j.shape.name, fmt.Sprintf("%.0f", one.rate()), times(one, xsv), fmt.Sprint(j.target),
			fmt.Sprintf("%.2f", two.rate()/one.rate()), peak)
	}
	return nil
}

func (b *bench) wide() error {
	t := table{heading: fmt.Sprintf("Other jobs, on %d MB (the slowest on a tenth of that):", b.megabytes/2),
		columns: []string{"Job", "Shape", "MB/s", "Times `xsv fmt`", "Time for ten times the input", "Peak MB"}}
	for _, j := range wideJobs() {
		if !b.wanted("wide", j) {
			continue
		}
		size := b.megabytes * 1e6 / 2
		if j.slow {
			size /= 10
		}
		small, _, err := b.trials(j, size/10)
		if err != nil {
			return err
		}
		large, xsv, err := b.trials(j, size)
		if err != nil {
			return err
		}
		peak, err := b.verify(large)
		if err = cmp.Or(err, race(b.runs, small, large, xsv)); err != nil {
			return err
		}
		t.row(j.name(), j.shape.name, fmt.Sprintf("%.0f", large.rate()), times(large, xsv), fmt.Sprintf("%.1f", 10*small.rate()/large.rate()), peak)
	}
	return nil
}

// peerCommands rewrite a CSV file, each as quickly as it can.
func peerCommands(path string) []*trial {
	tilde := holdsDialect(dialect.Settings{Quote: new("~")})
	query := "SET threads=1; COPY (FROM read_csv('" + path + "', header=true, all_varchar=true, delim=',', quote='\"', escape='\"')) TO '/dev/stdout' (QUOTE '~', ESCAPE '~')"
	return slices.DeleteFunc([]*trial{
		{command: []string{"xsv", "fmt", "--quote", "~", path}, check: tilde},
		{command: []string{"qsv", "fmt", "--quote", "~", path}, check: tilde},
		{command: []string{"mlr", "--csv", "--infer-none", "cat", path}, check: holdsCSV},
		{command: []string{"duckdb", "-c", query}, check: tilde},
	}, func(t *trial) bool { return !onPath(t.command[0]) })
}

func (b *bench) peers() error {
	t := table{heading: fmt.Sprintf("The qualifier swap beside other tools, on %d MB, in MB/s:", b.megabytes), columns: []string{"Shape", "flatiron"}}
	for _, peer := range peerCommands("") {
		t.columns = append(t.columns, peer.command[0])
	}
	t.columns = append(t.columns, "Times the fastest")
	for _, j := range headlineJobs {
		if j.args != swap || !b.wanted("peers", j) || len(peerCommands("")) == 0 {
			continue
		}
		own, _, err := b.trials(j, b.megabytes*1e6)
		if err != nil {
			return err
		}
		peers := peerCommands(own.in.path)
		for _, peer := range peers {
			peer.in, peer.cores = own.in, "0"
			if _, err := b.verify(peer); err != nil {
				return err
			}
		}
		if err := race(min(b.runs, 3), append(peers, own)...); err != nil {
			return err
		}
		cells := []string{j.shape.name, fmt.Sprintf("%.0f", own.rate())}
		for _, peer := range peers {
			cells = append(cells, fmt.Sprintf("%.0f", peer.rate()))
		}
		t.row(append(cells, times(own, slices.MinFunc(peers, func(a, b *trial) int { return cmp.Compare(a.best, b.best) })))...)
	}
	return nil
}

func (b *bench) startUp() error {
	t := table{heading: "A file of 2 KB:", columns: []string{"Job", "Milliseconds", "Times as long as `xsv fmt`"}}
	for _, j := range []job{{args: swap, check: holdsSwap}, {args: "parse", check: holdsXML}, {args: "diff", check: countsDamage}} {
		if j.shape = sparse; !b.wanted("start", j) {
			continue
		}
		own, xsv, err := b.trials(j, 2000)
		if err != nil {
			return err
		}
		// Starting taskset would hide the difference.
		if own.cores = ""; xsv != nil {
			xsv.cores = ""
		}
		_, err = b.verify(own)
		if err = cmp.Or(err, race(b.runs*40, own, xsv)); err != nil {
			return err
		}
		ratio := "-"
		if xsv != nil {
			ratio = times(xsv, own)
		}
		t.row(j.name(), fmt.Sprintf("%.2f", own.best.Seconds()*1000), ratio)
	}
	return nil
}
