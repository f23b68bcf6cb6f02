use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use raypick_core::glam::Vec3;
use raypick_core::{Aabb, MeshData, Triangle};

/// Triangles over shared vertices. The closed shapes have their fronts outside.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// Three indices for each triangle.
    pub indices: Vec<[u32; 3]>,
}

impl Mesh {
    /// The mesh, for baking.
    pub fn data(&self) -> MeshData<'_> {
        MeshData::new(&self.positions).indices(&self.indices)
    }

    /// The triangles, in order.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let corners =
            self.indices.iter().map(|three| three.map(|index| self.positions[index as usize]));
        corners.map(|corners| Triangle { corners })
    }

    /// The box around the vertices.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.positions.iter().copied())
    }

    /// The same mesh with each vertex moved.
    #[must_use]
    pub fn map(self, change: impl FnMut(Vec3) -> Vec3) -> Self {
        Self { positions: self.positions.into_iter().map(change).collect(), ..self }
    }

    /// The cube from −1 to 1.
    pub fn cube() -> Self {
        let corner = |bits: u32| {
            Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
        };
        let faces =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let indices = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        Self { positions: (0..8).map(corner).collect(), indices }
    }

    /// A closed ring around z, from radius 1 to 2 and from z = −1 to 0, or so many of its 48 segments
    /// from x anticlockwise, with their ends closed.
    pub fn washer(segments: u32) -> Self {
        let section = |nth: u32| {
            let (sin, cos) = libm::sincosf(TAU * nth as f32 / 48.0);
            [(1.0, 0.0), (2.0, 0.0), (2.0, -1.0), (1.0, -1.0)]
                .map(|(r, z)| Vec3::new(r * cos, r * sin, z))
        };
        let at = |nth: u32, corner: u32| nth % 48 * 4 + corner % 4;
        let around = |nth| {
            (0..4).map(move |c| [at(nth, c), at(nth, c + 1), at(nth + 1, c + 1), at(nth + 1, c)])
        };
        let ends = [[3, 2, 1, 0].map(|c| at(0, c)), [0, 1, 2, 3].map(|c| at(segments, c))];
        let quads =
            (0..segments).flat_map(around).chain(ends.into_iter().filter(|_| segments < 48));
        Self {
            positions: (0..=segments.min(47)).flat_map(section).collect(),
            indices: quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        }
    }

    /// A unit sphere of `2 · rings · segments` triangles, with its poles on y.
    pub fn uv_sphere(rings: u32, segments: u32) -> Self {
        let mut positions = Vec::new();
        for ring in 1..=rings {
            let (across, y) = libm::sincosf(PI * ring as f32 / (rings + 1) as f32);
            let around =
                (0..segments).map(|segment| libm::sincosf(TAU * segment as f32 / segments as f32));
            positions.extend(around.map(|(sin, cos)| Vec3::new(across * sin, y, across * cos)));
        }
        let (top, at) =
            (rings * segments, |ring: u32, segment: u32| ring * segments + segment % segments);
        positions.extend([Vec3::Y, Vec3::NEG_Y]);

        let mut indices: Vec<_> = (0..segments).map(|s| [top, at(0, s), at(0, s + 1)]).collect();
        for (ring, s) in (1..rings).flat_map(|ring| (0..segments).map(move |s| (ring, s))) {
            indices.push([at(ring - 1, s), at(ring, s), at(ring, s + 1)]);
            indices.push([at(ring - 1, s), at(ring, s + 1), at(ring - 1, s + 1)]);
        }
        indices.extend((0..segments).map(|s| [top + 1, at(rings - 1, s + 1), at(rings - 1, s)]));
        Self { positions, indices }
    }

    /// A unit sphere of `20 · 4^divisions` even triangles.
    pub fn icosphere(divisions: u32) -> Self {
        (0..divisions).fold(Self::icosahedron(), |sphere, _| sphere.divided().map(Vec3::normalize))
    }

    /// A closed, lumpy shape of about this many triangles, roughly of unit radius.
    pub fn blob(triangles: usize) -> Self {
        let rings = (libm::sqrt(triangles as f64 / 4.0) as u32).max(2);
        let segments = (triangles as u32).div_ceil(2 * rings).max(3);
        let wave = |p: Vec3, rate: f32| {
            libm::sinf(rate * p.x) * libm::sinf(rate * p.y + 1.0) * libm::cosf(rate * p.z)
        };
        Self::uv_sphere(rings, segments)
            .map(|p| p * (1.0 + 0.45 * wave(p, 3.5) + 0.06 * wave(p, 17.0)))
    }

    fn icosahedron() -> Self {
        const GOLDEN: f32 = 1.618_034;
        let signs =
            [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(a, b)| (a, b * GOLDEN));
        let corners = signs.into_iter().flat_map(|(a, b)| [[0.0, a, b], [a, b, 0.0], [b, 0.0, a]]);
        let positions: Vec<_> = corners.map(Vec3::from).collect();
        // The faces are the triples of neighbours, each from its lowest corner and anticlockwise.
        let triples = (0..12)
            .flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])));
        let is_face = |three: &[u32; 3]| {
            let [a, b, c] = three.map(|index| positions[index as usize]);
            a.distance(b).max(b.distance(c)).max(c.distance(a)) < 2.1 && a.dot(b.cross(c)) > 0.1
        };
        Self { indices: triples.filter(is_face).collect(), positions }.map(Vec3::normalize)
    }

    /// Each triangle cut into four.
    #[must_use]
    pub fn divided(self) -> Self {
        let Self { mut positions, indices } = self;
        let mut middles = HashMap::new();
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                positions.push(positions[a as usize].midpoint(positions[b as usize]));
                positions.len() as u32 - 1
            })
        };
        let quarters = |[a, b, c]: [u32; 3]| {
            let [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        let indices = indices.into_iter().flat_map(quarters).collect();
        Self { positions, indices }
    }
}
