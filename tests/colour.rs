//! Graph colouring against brute force, and the DIMACS reader.
#![cfg(feature = "cli")]

mod common;

use common::{assert_refuses, ferz_with_input, mutated, seeds, tuples};
use ferz::models::colour::{Colouring, Graph};

const PENTAGON: &str = "c a ring\np edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n";

fn random_edges(random: &mut fastrand::Rng, vertices: usize, count: usize) -> Vec<(usize, usize)> {
    (0..count).map(|_| (random.usize(..vertices), random.usize(..vertices))).collect()
}

fn is_proper(edges: &[(usize, usize)], colours: &[i64]) -> bool {
    edges.iter().all(|&(a, b)| colours[a] != colours[b])
}

/// Whether plain backtracking can extend `start` to the whole graph.
fn extends(graph: &Graph, palette: i64, start: &mut Vec<i64>) -> bool {
    let next = start.len();
    let highest = start.iter().copied().max().unwrap_or(0);
    next == graph.vertices()
        || (1..=palette.min(highest + 1)).any(|colour| {
            start.truncate(next);
            start.push(colour);
            graph.edges().iter().all(|&(a, b)| b != next || start[a] != colour)
                && extends(graph, palette, start)
        })
}

#[test]
fn lists_and_counts_match_brute_force() {
    for seed in seeds(300) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (vertices, palette) = (random.usize(0..=6), random.usize(0..=4));
        let count = random.usize(..=vertices);
        let edges = random_edges(&mut random, vertices, count);
        let mut expected = tuples(&vec![(1..=palette as i64).collect(); vertices]);
        expected.retain(|colours| is_proper(&edges, colours));
        let colouring = Colouring::new(&Graph::new(vertices, edges), palette);
        let solver = colouring.model.solver().unwrap();
        let found: Vec<_> = solver.solutions().map(|solution| solution.values(&colouring.colours)).collect();
        assert_eq!(found, expected, "seed {seed}");
        assert_eq!(solver.count().value, expected.len() as u128, "seed {seed}");
    }
}

#[test]
fn the_fewest_colours_match_backtracking() {
    let mut beat_greedy = 0;
    for seed in seeds(300) {
        let mut random = fastrand::Rng::with_seed(seed);
        let vertices = random.usize(1..=22);
        let mut edges = random_edges(&mut random, vertices, vertices * vertices / 3);
        edges.retain(|(a, b)| a != b);
        let graph = Graph::new(vertices, edges.clone());
        let fewest = (1..).find(|&palette| extends(&graph, palette, &mut Vec::new()));
        let colouring = Colouring::fewest(&graph);
        let improvements: Vec<_> = colouring.model.solver().unwrap().improvements().collect();
        let best = improvements.last().unwrap();
        let colours = best.values(&colouring.colours);
        assert!(is_proper(&edges, &colours), "seed {seed}");
        assert_eq!(colours.into_iter().max(), fewest, "seed {seed}");
        assert_eq!(colouring.model.objective_value(best), fewest, "seed {seed}");
        beat_greedy += usize::from(improvements.len() > 1);
    }
    assert!(beat_greedy > 0);
}

#[test]
fn the_command_answers_in_every_format() {
    let out = |flags: &str| ferz_with_input(&format!("colour - {flags}"), PENTAGON).out;
    assert_eq!(out("--count"), "30\n");
    assert_eq!(out("--count --up-to-symmetry"), "5\n");
    assert_eq!(out("--colors 4 --count"), "240\n");
    assert_eq!(out("--colours 17 --count"), format!("{}\n", 16_u32.pow(5) - 16));
    assert_eq!(out("--colours 2 --format json"), "[]\n");
    assert_eq!(out("--all --limit 1"), "3 colours\ncolour 1: 1 3\ncolour 2: 2 4\ncolour 3: 5\n");
    assert_eq!(out("--all --limit 1 --format json"), "[[1,2,1,2,3]]\n");
    assert_eq!(out("--colours 1000000000 --all --limit 1 --format line"), "1 2 1 2 3\n");
    assert_eq!(out("--format line").split(' ').count(), 5);
    assert_eq!(ferz_with_input("color - --count", "p edge 0 0").out, "1\n");
}

#[test]
fn a_self_loop_has_no_colouring() {
    for (flags, out) in [("", ""), ("--count", "0\n"), ("--colours 1000000000", "")] {
        let run = ferz_with_input(&format!("colour - --explain {flags}"), "p edge 3 2\ne 1 2\ne 3 3");
        assert_eq!((run.status, run.out.as_str()), (0, out), "{}", run.err);
        assert!(run.err.contains("vertex 3"), "{}", run.err);
    }
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let clean = Graph::new(5, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)]);
    for text in [
        PENTAGON.to_uppercase(),
        format!("\u{feff}My graph\n\n{}", PENTAGON.replace('\n', " \r\n\r\n")),
        PENTAGON.replace(' ', ";"),
        PENTAGON.replace("edge 5 5", "col 5 7") + "e 2 1\ne 1 2 0.5 # again\nn 1 7\n",
        format!("{PENTAGON}e 2 1"),
    ] {
        assert_eq!(Graph::read(text.as_bytes()).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        ("", "line 1: the file ends without a line \"p edge"),
        ("p edge 1000000000000 1", "line 1: expected a number of vertices from 0 to 1000000"),
        ("p cnf 3 1", "line 1: expected \"p edge VERTICES EDGES\", found the format \"cnf\""),
        ("c\ne 1 2", "line 2: an edge comes before"),
        ("p edge 3 1\ne 0 2", "line 2: expected a vertex from 1 to 3, found \"0\""),
        ("p edge 3 1\ne 1", "line 2: expected a vertex from 1 to 3, found the end of the line"),
        ("p edge 3 2\ne 1 2 e 2 3", "line 2: expected the end of the line"),
        ("p edge 3 3\ne 1 2", "line 2: the file ends after 1 of the 3 edges"),
        ("p edge 3 1\ne 1 2\ne 2 3", "line 1: 1 edges are declared, but 2 follow"),
        ("p edge 3 0\np edge 3 0", "line 2: a second \"p\" line"),
    ];
    assert_refuses("colour -", &cases);
}

#[test]
fn damaged_files_are_solved_or_refused() {
    for seed in seeds(3000) {
        let bytes = mutated(PENTAGON, seed);
        match Graph::read(&bytes[..]) {
            Ok(graph) => {
                let solved = Colouring::fewest(&graph).model.solver().unwrap().solutions().next().is_some();
                assert_eq!(solved, graph.edges().iter().all(|(a, b)| a != b), "seed {seed}");
            }
            Err(error) => assert!((1..=bytes.len() + 1).contains(&error.line()), "seed {seed}"),
        }
    }
}

#[test]
fn lone_names_may_share_a_word_but_may_not_form_a_path() {
    assert_eq!(Graph::read("Rome, Milan\nNorth Island\nSouth Island".as_bytes()).unwrap().vertices(), 4);
    assert!(Graph::read("Rome, Milan\nBern Basel\nBasel Sion".as_bytes()).is_err());
}

#[test]
fn a_list_of_named_edges_reads_however_it_is_written() {
    let names = ["e", "p", "New York", "Île-de-France", "alone"];
    let expected = Graph::named(names.map(String::from).into(), [(0, 1), (1, 2), (2, 3), (0, 2)]);
    for text in [
        "e,p\np,New York\nNew York,Île-de-France\ne,New York\nalone",
        "\u{feff}Source;Target;Weight\r\ne;p;1\r\np;\"New York\";2\r\nNew York;Île-de-France;1\r\nNew York;e;1\r\nalone;;\r\n",
        "# borders\ne - p\np - New York  # a note\n\nNew York - Île-de-France\ne - New\u{a0}York\nalone\n",
        "e\tp\np\tNew York\nNew York\tÎle-de-France\ne\tNew York\nalone\t",
        "e p\np  \"New York\"\n\"New York\" Île-de-France\ne \"New York\"\nalone",
        "e: p, New York\np: e, New York\nNew York: Île-de-France\nalone:",
        "e -- p;\np -- New York;\nNew York -- Île-de-France;\ne -- New York;\nalone;",
    ] {
        assert_eq!(Graph::read(text.as_bytes()).as_ref(), Ok(&expected), "{text}");
    }
    assert_eq!(Graph::read("a-b\nb-c".as_bytes()).unwrap().edges(), [(0, 1), (1, 2)]);
}

#[test]
fn a_triangle_is_read_as_one_or_refused() {
    for text in [
        "(A, B)\n(B, C)\n(C, A)",
        "[('A', 'B'),\n ('B', 'C'),\n ('C', 'A')]",
        "[\n[2, 3],\n[1, 2],\n[3, 1]\n]",
        "'A': ['B', 'C'],\n\"B\": [\"C\"]",
        "Gen\u{e8}ve,B\nB,C\nC,Gene\u{300}ve",
        "A --> B\nB --> C // last but one\nC --> A",
        "% edges\nA --- B\nB --- C\nC --- A",
        "node1,node2\nnode2,node3\nnode3,node1",
        "```\na,A\nA,b\nb,a\n```",
        "u v\n1 2\n2 3\n3 1",
        "Triangle\nsource,target,weight\nA,B,1\nB,C,2\nsource,target,weight\nC,A,\nA,,3",
        "\"9:00\",\"9:30\"\n\"9:30\",x\nx,\"9:00\"",
        "\"B C\",B\nB,C\nC,\"B C\"",
    ] {
        let graph = Graph::read(text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!((graph.vertices(), graph.edges().len()), (3, 3), "{text}");
    }
    assert_refuses(
        "colour -",
        &[
            ("Triangle, 3 nodes\nA B\nB C\nC A", "line 2: \"A B\" looks like an edge"),
            ("A\tB\nB C\nC A", "line 2: \"B C\" looks like an edge"),
            ("A, B\nB-C\nC-A", "line 2: \"B-C\" looks like an edge"),
            ("A -> B, C\nB, C", "line 1: \"A -> B\" looks like an edge"),
            ("A: B C\nB: A, C", "line 1: \"B C\" looks like an edge"),
            ("A B, 5\nB C, 6\nC A, 7", "edges with weights"),
            ("A-B: 5\nB-C: 6\nC-A: 7", "edges with weights"),
            ("1 2 {'weight': 5}\n2 3 {'weight': 6}", "is part of a format"),
            ("9:00,9:30\n9:30,9:45\n9:45,9:00", "line 1: expected one name before a colon"),
            ("graph G {\nA -- B;\nB -- C;\nC -- A;\n}", "line 1: \"graph G {\" is part of a format"),
            ("- A, B\n- B, C\n- C, A", "line 2: \"- B\" could be the vertex \"B\""),
            ("1,2.0\n2,3.0\n3,1.0", "line 2: \"2\" could be the vertex \"2.0\""),
            ("Bern,B\nB,C\nC,BERN", "line 3: \"BERN\" could be the vertex \"Bern\""),
            ("A,B,1\nB,C,2\nC,A;,3", "line 1: \"A,B,1\" looks like an edge"),
            ("A,B\nB,\"C\nD\"", "line 2: a quotation mark is not closed"),
            ("3\n0 1\n1 2\n2 0", "line 1: this could be a vertex, or the size"),
        ],
    );
}

#[test]
fn named_vertices_are_printed_by_name() {
    let run = |flags: &str| common::ferz_with_input(&format!("colour - {flags}"), "WA NT\nNT SA\nSA WA\nT");
    assert_eq!(
        run("--colours 3 --all --limit 1").out,
        "3 colours\ncolour 1: WA, T\ncolour 2: NT\ncolour 3: SA\n"
    );
    assert_eq!(
        run("--colours 3 --all --limit 1 --format json").out,
        "[{\"WA\":1,\"NT\":2,\"SA\":3,\"T\":1}]\n"
    );
    assert!(run("--format svg").out.contains(">NT</text>"));
    common::assert_refuses(
        "colour -",
        &[
            ("a b\nb c d", "line 2: expected two names"),
            ("3 2\n1 2\n2 3", "line 1: this could be an edge, or the numbers"),
            ("one\ntwo", "lists no edge"),
            ("a,b\nb,c\nc a", "line 3: \"c a\" looks like an edge"),
        ],
    );
}
