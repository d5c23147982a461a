//! The solver across processes, which threads stand in for. The exchange is not public.

#[path = "../../tests/common/graph.rs"]
#[allow(dead_code, reason = "the generator's tests use the rest")]
mod graph;

use std::ops::ControlFlow;
use std::sync::{Barrier, Mutex};

use retrotab::GameName;
use retrotab::rules::Keyed;

use super::*;
use crate::output::{Nowhere, Sink};
use crate::workers::Workers;
use graph::{OutcomeGraph, SumGraph};

struct Post {
    parcels: Vec<Mutex<Vec<Parcel>>>,
    words: Vec<Mutex<Vec<u64>>>,
    barrier: Barrier,
}

struct Process<'p> {
    number: usize,
    post: &'p Post,
}

impl Exchange for Process<'_> {
    fn holds(&self, shard: u32) -> bool {
        shard as usize % self.post.parcels.len() == self.number
    }

    fn deliver(&mut self, parcels: Vec<Parcel>) -> Result<Vec<Parcel>, BuildError> {
        let boxes = &self.post.parcels;
        for parcel in parcels {
            boxes[parcel.to as usize % boxes.len()]
                .lock()
                .unwrap()
                .push(parcel);
        }
        self.post.barrier.wait();
        let arrived = std::mem::take(&mut *boxes[self.number].lock().unwrap());
        self.post.barrier.wait();
        Ok(arrived)
    }

    fn share(&mut self, words: Vec<u64>) -> Result<Vec<u64>, BuildError> {
        *self.post.words[self.number].lock().unwrap() = words;
        self.post.barrier.wait();
        let all = self
            .post
            .words
            .iter()
            .flat_map(|it| it.lock().unwrap().clone())
            .collect();
        self.post.barrier.wait();
        Ok(all)
    }
}

/// The table that the first process writes.
fn table(graph: AnyGraph<'_>, processes: usize) -> Vec<u8> {
    let post = &Post {
        parcels: (0..processes).map(|_| Mutex::default()).collect(),
        words: (0..processes).map(|_| Mutex::default()).collect(),
        barrier: Barrier::new(processes),
    };
    let run = move |number, sink: &mut dyn Sink| {
        let name = GameName::new("graph").unwrap();
        let mut writer = Writer::new(name, std::iter::empty(), Encoding::Fast, sink, None);
        let site = Site {
            crew: Crew {
                workers: &Workers::new(1.try_into().ok()),
                vectors: fearless_simd::Level::new(),
                watcher: &mut |_| ControlFlow::Continue(()),
            },
            exchange: Box::new(Process { number, post }),
            force: true,
        };
        solve(graph, Goal::Keyed(&mut writer), site).unwrap();
    };
    let mut bytes = Vec::new();
    std::thread::scope(|scope| {
        for number in 1..processes {
            scope.spawn(move || run(number, &mut Nowhere));
        }
        run(0, &mut bytes);
    });
    bytes
}

#[test]
fn any_number_of_processes_gives_the_same_bytes() {
    let cyclic = Keyed(OutcomeGraph::random(150_000, 2, 1).connected());
    let sum = Keyed(SumGraph::random(20_000, 9, 2).connected());
    for graph in [AnyGraph::of(&cyclic), AnyGraph::of(&sum)] {
        assert!(table(graph, 3) == table(graph, 1));
    }
}
