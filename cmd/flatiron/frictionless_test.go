//go:build integration

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A delivery is a folder with in.txt and the contract feed.json.
type delivery struct {
	name, dir string
	// verify gets the faults that each validator names.
	verify func(t *testing.T, ours, theirs faults)
}

// faults maps a place and a kind, such as "line 3, c1: type", to the validator's words.
type faults map[string]string

func (f faults) add(line int, column, cause, words string) {
	switch cause {
	case "length", "required":
		cause = "constraint"
	case "duplicate":
		column = "" // frictionless names no column for a primary key
	}
	f[fmt.Sprintf("line %d, %s: %s", line, column, cause)] = words
}

func sameFaults(t *testing.T, ours, theirs faults) {
	for _, place := range slices.Sorted(maps.Keys(ours)) {
		if _, both := theirs[place]; !both {
			t.Errorf("only flatiron names %s: %s", place, ours[place])
		}
	}
	for _, place := range slices.Sorted(maps.Keys(theirs)) {
		if _, both := ours[place]; !both {
			t.Errorf("only frictionless names %s: %s", place, theirs[place])
		}
	}
}

// draftedFiles are in the dialects that the standard can describe.
var draftedFiles = map[string]string{
	"types": "id,zip,price,ok,flag,day,at,clock,none,note\n" +
		"1,00501,1.50,true,Y,2025-03-01,2025-03-01T10:00:00.5+01:00,10:00:00,,café\n" +
		"-22,10001,1e-07,FALSE,N,2025-03-14,2025-03-01T10:00:00Z,23:59:59.25,,\"a \"\"b\"\",\nc\"\n",
	"european":   "Betrag;Tag;Zeit;Menge\r\n1.234,50;31.01.2025;31.01.2025 08:05;1 234,5\r\n-0,5;1.2.2025;01.02.2025 23:59;7\r\n",
	"american":   "total\tday\tat\tnamed\n1,234,567\t1/31/2025\t01/31/2025 1:05:00 PM\tJan 5, 2025\n12\t2/1/2025\t02/01/2025 12:00:00 AM\tDEC 31, 2025\n",
	"zones":      "id|a|b|c\n1|2025-03-01 10:00:00.123456|2025-03-01 10:00:00+0100|2025-03-01 10:00:00.123 +01:00\n2|2025-03-01 10:00:00.5|2025-03-01 10:00:00-05:00|2025-03-01 10:00:00.000 -05:00\n",
	"short-zone": "id,at\n1,2025-03-01 10:00:00+00\n2,2025-03-01 11:00:00+01\n",
	"titled":     "Orders of March\n\nid,name,price\n1,bolt,1.50\n2,nut,0.25\n3,pin,0.10\n",
	"headerless": "1,bolt,1.50\n2,nut,0.25\n3,pin,0.10\n",
	"apostrophe": "'id','name'\n1,'a, b'\n2,'it''s'\n",
	"backslash":  "id,name\n1,\"a \\\"b\\\", c\"\n2,\"d \\\"e\\\"\"\n",
	"marked":     "\uFEFFid,name\n1,café\n2,thé\n",
	"utf-16":     "\xff\xfei\x00d\x00,\x00n\x00\n\x001\x00,\x002\x00\n\x003\x00,\x004\x00\n\x00",
	"spaced":     "id,name\n1, a\n2,b\n",
}

// layouts are headers, for the fields a and b.
var layouts = []struct {
	match, header string
	valid         bool
}{
	{"exact", "b,a", false}, {"exact", "a,b,c", false}, {"exact", "a,c", false},
	{"equal", "b,a", true}, {"equal", "b,a,c", false}, {"equal", "a", false},
	{"subset", "c,b,a", true}, {"subset", "c,a", false},
	{"superset", "b", true}, {"superset", "a,c", false},
	{"partial", "c,b", true}, {"partial", "c,d", false},
}

// differences are the values on which the validators disagree on purpose. docs/contracts.md gives the reasons.
var differences = []struct {
	descriptor, value string
	weTakeIt          bool
}{
	{`"type":"integer"`, "1_000", false},
	{`"type":"integer"`, "٣", false},
	{`"type":"number"`, "Infinity", false},
	{`"type":"year"`, "0000", false},
	{`"type":"year"`, "+024", false},
	{`"type":"date"`, "2024-1-5", false},
	{`"type":"time"`, "12:00:00+0100", false},
	{`"type":"time"`, "24:00:00", false},
	{`"type":"datetime"`, "2024-01-26 15:00:00", false},
	{`"type":"date","format":"%Y-%j"`, "2023-366", false},
	{`"type":"string","format":"uri"`, "http://a b", false},
	{`"type":"string","format":"uuid"`, "123e4567e89b42d3a456426614174000", false},
	{`"type":"string","format":"binary"`, "!!!!", false},
	{`"type":"string","constraints":{"pattern":"a|b"}`, "ax", false},
	{`"type":"string","categories":["a"]`, "b", false},
	{`"type":"integer","groupChar":","`, "1,000", true},
	{`"type":"number","groupChar":","`, "1,50", false},
	{`"type":"number","bareNumber":false`, "95-", false},
	{`"type":"number","bareNumber":false`, "(95)", false},
	{`"type":"date","format":"%Y%m%d"`, "2025111", false},
	{`"type":"number"`, "1e99999", false},
	{`"type":"time"`, "12:00:00.1234567891", false},
	{`"type":"number","bareNumber":false`, "-$5", true},
	{`"type":"time","format":"%H:%M:%S.%f"`, "10:00:00.1234567", true},
	{`"type":"date","format":"%d/%m"`, "29/02", true},
	{`"type":"string","format":"email"`, "a@example.c", true},
}

// TestFrictionless holds drafts and checks to the standard's own validator.
func TestFrictionless(t *testing.T) {
	root := t.TempDir()
	var all []delivery
	deliver := func(name, file string, verify func(t *testing.T, ours, theirs faults)) string {
		dir := filepath.Join(root, name)
		check(t, os.Mkdir(dir, 0o777))
		writeFile(t, dir+"/in.txt", file)
		all = append(all, delivery{name, dir, verify})
		return dir
	}
	agree := func(dir, schema string) {
		writeFile(t, dir+"/feed.json", `{"name":"feed","type":"table","path":"in.txt","format":"csv","encoding":"utf-8",
			"dialect":{"delimiter":",","skipInitialSpace":false},"schema":`+schema+`}`)
	}

	for name, file := range draftedFiles {
		dir := deliver("draft-"+name, file, func(t *testing.T, ours, theirs faults) {
			if len(ours)+len(theirs) > 0 {
				t.Errorf("flatiron finds %v, and frictionless %v", ours, theirs)
			}
		})
		if status, _, stderr := runOnCase(dir, "profile", "--format", "contract", "-o", "feed.json"); status != 0 {
			t.Fatal(name, stderr)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, kind := range slices.Repeat(fieldKinds, 2) {
		schema, file := randomTypedTable(random, kind)
		agree(deliver(fmt.Sprint("table-", i), file, func(t *testing.T, ours, theirs faults) {
			if len(ours) == 0 && kind.bad != "" {
				t.Error("no planted fault was found")
			}
			sameFaults(t, ours, theirs)
		}), schema)
	}
	for i, layout := range layouts {
		agree(deliver(fmt.Sprint("layout-", i), layout.header+"\n"+strings.Repeat("1,", strings.Count(layout.header, ","))+"1\n", func(t *testing.T, ours, theirs faults) {
			if (len(ours) == 0) != layout.valid || (len(theirs) == 0) != layout.valid {
				t.Errorf("%+v: flatiron finds %v, and frictionless %v", layout, ours, theirs)
			}
		}), `{"fieldsMatch":"`+layout.match+`","fields":[{"name":"a","type":"integer"},{"name":"b","type":"integer"}]}`)
	}
	for i, d := range differences {
		agree(deliver(fmt.Sprint("difference-", i), csvText([][]string{{"a", "b"}, {d.value, "x"}}), func(t *testing.T, ours, theirs faults) {
			if (len(ours) == 0) != d.weTakeIt || (len(theirs) > 0) != d.weTakeIt {
				t.Errorf("%s, %q: flatiron finds %v, and frictionless %v", d.descriptor, d.value, ours, theirs)
			}
		}), `{"fields":[{"name":"a",`+d.descriptor+`},{"name":"b"}]}`)
	}

	for i, theirs := range frictionlessFaults(t, root, all) {
		t.Run(all[i].name, func(t *testing.T) {
			t.Parallel()
			all[i].verify(t, ourFaults(t, all[i].dir), theirs)
		})
	}
}

func ourFaults(t *testing.T, dir string) faults {
	var report struct {
		Findings []struct {
			Line                          int
			Column, Value, Problem, Cause string
		}
	}
	status, stdout, stderr := runOnCase(dir, "check", "--contract", "feed.json", "--format", "json")
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != min(1, len(report.Findings)) {
		t.Fatalf("status %d, %v: %s", status, err, stderr)
	}
	found := faults{}
	for _, f := range report.Findings {
		found.add(f.Line, f.Column, f.Cause, fmt.Sprintf("%q %s", f.Value, f.Problem))
	}
	return found
}

// frictionlessFaults validates the deliveries as one package, since Python is slow to start.
func frictionlessFaults(t *testing.T, root string, all []delivery) []faults {
	resources := make([]map[string]any, len(all))
	for i, d := range all {
		check(t, json.Unmarshal([]byte(readFile(t, d.dir+"/feed.json")), &resources[i]))
		resources[i]["name"], resources[i]["path"] = fmt.Sprint(d.name, ".", resources[i]["name"]), fmt.Sprint(d.name, "/", resources[i]["path"])
	}
	descriptor, err := json.Marshal(map[string]any{"resources": resources})
	check(t, err)
	writeFile(t, root+"/datapackage.json", string(descriptor))

	validate := exec.Command("frictionless", "validate", "--json", "datapackage.json")
	validate.Dir, validate.Stderr = root, os.Stderr
	output, status := validate.Output() // faults make it fail
	var report struct {
		Tasks []struct {
			Errors []struct {
				Type, FieldName, Message string
				RowNumber                int
			}
		}
	}
	if err := json.Unmarshal(output, &report); err != nil || len(report.Tasks) != len(all) {
		t.Fatalf("%v, %v: %.2000s", status, err, output)
	}
	found := make([]faults, len(all))
	for i, task := range report.Tasks {
		found[i] = faults{}
		for _, e := range task.Errors {
			cause := map[string]string{"unique-error": "duplicate", "primary-key": "duplicate"}[e.Type]
			found[i].add(e.RowNumber, e.FieldName, cmp.Or(cause, strings.TrimSuffix(e.Type, "-error")), e.Message)
		}
	}
	return found
}
