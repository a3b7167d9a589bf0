package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
)

// A table has a row for each of its jobs.
type table struct {
	name, heading string
	columns       []string
	jobs          []job
	measure       func(job) (row []string, err error)
}

func (b *bench) tables() []table {
	other := func(name, heading string, jobs []job) table {
		return table{name, fmt.Sprintf("%s, on %d MB (the slowest on a tenth of that):", heading, b.megabytes/2),
			[]string{"Job", "Shape", "MB/s", "Times `xsv fmt`", "Time for ten times the input", "Peak MB"}, jobs, b.other}
	}
	return []table{
		{"headline", fmt.Sprintf("Headline jobs, on %d MB:", b.megabytes),
			[]string{"Job", "Shape", "MB/s", "Times `xsv fmt`", "Gain from a second core", "Peak MB"}, headlineJobs, b.headline},
		b.peersTable(),
		{"positional", fmt.Sprintf("Positional files to XML beside ffe, on %d MB:", b.megabytes),
			[]string{"Job", "Shape", "MB/s", "Times ffe", "Peak MB"}, positionalJobs, b.positional},
		{"start", "A file of 2 KB:", []string{"Job", "Milliseconds", "Times as long as `xsv fmt`"}, startUpJobs, b.startUp},
		{"shapes", fmt.Sprintf("Everyday jobs on other shapes, on %d MB, in times `xsv fmt`:", b.megabytes/2),
			[]string{"Shape", "`normalize --to ssis`", "qualifier swap", "`check`", "`parse`", "`diff`"}, shapeJobs, b.everyday},
		other("writing", "Writing", writingJobs),
		other("reading", "Reading and repairing", readingJobs),
		other("auditing", "Auditing", auditJobs),
	}
}

// print measures the wanted jobs, and prints them as Markdown.
func (b *bench) print(t table) error {
	heading := fmt.Sprintf("\n%s\n\n| %s |\n%s|\n", t.heading, strings.Join(t.columns, " | "), strings.Repeat("|---", len(t.columns)))
	for _, j := range t.jobs {
		if !b.only.MatchString(t.name + "/" + j.args + " " + j.prepare + " " + j.shape.name) {
			continue
		}
		row, err := t.measure(j)
		if err != nil {
			return err
		}
		fmt.Printf("%s| %s |\n", heading, strings.Join(row, " | "))
		heading = ""
	}
	return nil
}

// trials sets a job up on one core, beside xsv if that is there.
func (b *bench) trials(j job, size int) (own, xsv *trial, err error) {
	in, err := b.generate(j.shape, size)
	if err != nil {
		return nil, nil, err
	}
	if onPath("xsv") {
		s := cmp.Or(j.yardstick, &j.shape)
		yardstick, err := b.generate(*s, size)
		if err != nil {
			return nil, nil, err
		}
		xsv = &trial{command: []string{"xsv", "fmt", "--delimiter", s.delimiter(), yardstick.path}, in: yardstick, cores: "0"}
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

func (b *bench) headline(j job) ([]string, error) {
	one, xsv, err := b.trials(j, b.megabytes*1e6)
	if err != nil {
		return nil, err
	}
	two := *one
	two.cores = "0,1"
	err = cmp.Or(b.verify(&two), race(b.runs, one, &two, xsv))
	return []string{j.name(), j.shape.name, one.speed(), times(one, xsv), fmt.Sprintf("%.2f", two.rate()/one.rate()), two.peak}, err
}

func (b *bench) everyday(of job) ([]string, error) {
	var all []*trial
	var xsv *trial
	for _, j := range everydayJobs(of.shape) {
		own, peer, err := b.trials(j, b.megabytes*1e6/2)
		if err == nil {
			err = b.verify(own)
		}
		if err != nil {
			return nil, err
		}
		all, xsv = append(all, own), peer
	}
	err := race(b.runs, append(all, xsv)...)
	row := []string{of.shape.name}
	for _, own := range all {
		row = append(row, times(own, xsv))
	}
	return row, err
}

func (b *bench) other(j job) ([]string, error) {
	size := b.megabytes * 1e6 / 2
	if j.slow {
		size /= 10
	}
	small, _, smallErr := b.trials(j, size/10)
	large, xsv, err := b.trials(j, size)
	if err = cmp.Or(smallErr, err); err != nil {
		return nil, err
	}
	err = cmp.Or(b.verify(large), race(b.runs, small, large, xsv))
	return []string{j.name(), j.shape.name, large.speed(), times(large, xsv), fmt.Sprintf("%.1f", 10*small.rate()/large.rate()), large.peak}, err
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

func (b *bench) peersTable() table {
	t := table{name: "peers", heading: fmt.Sprintf("The qualifier swap beside other tools, on %d MB, in MB/s:", b.megabytes), measure: b.peers}
	var names []string
	for _, peer := range peerCommands("") {
		names = append(names, peer.command[0])
	}
	t.columns = slices.Concat([]string{"Shape", "flatiron"}, names, []string{"Times the fastest"})
	t.jobs = slices.DeleteFunc(slices.Clone(headlineJobs), func(j job) bool { return j.args != swap || names == nil })
	return t
}

func (b *bench) peers(j job) ([]string, error) {
	own, _, err := b.trials(j, b.megabytes*1e6)
	if err != nil {
		return nil, err
	}
	peers := peerCommands(own.in.path)
	for _, peer := range peers {
		peer.in, peer.cores = own.in, "0"
		err = cmp.Or(err, b.verify(peer))
	}
	err = cmp.Or(err, race(min(b.runs, 3), append(peers, own)...))
	row := []string{j.shape.name, own.speed()}
	for _, peer := range peers {
		row = append(row, peer.speed())
	}
	return append(row, times(own, slices.MinFunc(peers, func(a, b *trial) int { return cmp.Compare(a.best, b.best) }))), err
}

func (b *bench) startUp(j job) ([]string, error) {
	own, xsv, err := b.trials(j, 2000)
	if err != nil {
		return nil, err
	}
	// Starting taskset would hide the difference.
	if own.cores = ""; xsv != nil {
		xsv.cores = ""
	}
	err = cmp.Or(b.verify(own), race(b.runs*40, own, xsv))
	return []string{j.name(), fmt.Sprintf("%.2f", own.best.Seconds()*1000), times(xsv, own)}, err
}
