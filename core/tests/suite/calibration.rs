//! Solving an input transform from calibration touches.

use raypick_core::glam::Vec2;
use raypick_core::{Error, InputTransform, Rotation};
use raypick_testkit::Random;

const TARGETS: [[f32; 2]; 5] =
    [[20.0, 20.0], [300.0, 20.0], [20.0, 220.0], [300.0, 220.0], [160.0, 120.0]];

/// From the screen to the readings of a skewed panel, which is turned and may be mirrored.
fn panel(random: &mut Random) -> InputTransform {
    let x = Vec2::from_angle(random.between(0.0, 6.3)) * random.between(5.0, 15.0);
    let y = x.perp() * [-1.3, 0.8][random.below(2)] + x * random.between(-0.2, 0.2);
    let mut offset = || random.between(0.0, 4000.0);
    InputTransform::from_rows([x.x, y.x, offset()], [x.y, y.y, offset()])
}

fn cause(touches: &[[f32; 2]], targets: &[[f32; 2]]) -> &'static str {
    match InputTransform::calibrate(touches, targets) {
        Err(Error::InvalidArgument(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn exact_touches_give_the_panels_inverse() {
    let mut random = Random(1);
    for count in [3, 4, 5].repeat(50) {
        let panel = panel(&mut random);
        let touches = TARGETS.map(|target| panel.apply(target).to_array());
        let input = InputTransform::calibrate(&touches[..count], &TARGETS[..count]).unwrap();
        let pixel = Vec2::new(random.between(0.0, 320.0), random.between(0.0, 240.0));
        assert!(input.apply(panel.apply(pixel)).abs_diff_eq(pixel, 1e-3));
    }
}

/// At the least sum of squares, the errors are orthogonal to each column of the problem.
#[test]
fn noisy_touches_are_fitted_by_least_squares() {
    let mut random = Random(2);
    for _ in 0..100 {
        let panel = panel(&mut random);
        let touches = TARGETS.map(|target| panel.apply(target) + random.in_cube(60.0).truncate());
        let input = InputTransform::calibrate(&touches.map(Vec2::into), &TARGETS).unwrap();
        let errors =
            || touches.iter().zip(TARGETS).map(|(at, to)| input.apply(*at) - Vec2::from(to));
        assert!(errors().any(|error| error.length() > 0.1));
        for column in [touches.map(|at| at.x / 4000.0), touches.map(|at| at.y / 4000.0), [1.0; 5]] {
            let product: Vec2 = errors().zip(column).map(|(error, weight)| error * weight).sum();
            assert!(product.length() < 2e-3, "{product}");
        }
    }
}

#[test]
fn a_bad_calibration_is_refused_by_its_cause() {
    let [a, b, c, d, middle] = TARGETS;
    assert!(cause(&[a, b, c], &[a, b, c, d]).contains("one touch for each target"));
    assert!(cause(&[], &[]).contains("at least three"));
    assert!(cause(&[a, b], &[a, b]).contains("at least three"));
    for bad in [f32::NAN, f32::INFINITY] {
        assert!(cause(&[a, b, [0.0, bad]], &[a, b, c]).contains("not finite"));
        assert!(cause(&[a, b, c], &[[bad, 0.0], b, c]).contains("not finite"));
    }
    assert!(cause(&[a, b, c], &[a, middle, d]).contains("targets lie in a line"));
    assert!(cause(&[a, [160.0, 120.01], d], &[a, b, c]).contains("touches lie in a line"));
    assert!(cause(&[a; 3], &[a, b, c]).contains("touches lie in a line"));
    assert!(cause(&[a, b, d, [23.0, 218.0]], &[a, b, c, d]).contains("in order"));
    let corner = |size: f32| [[0.0, 0.0], [size, 0.0], [0.0, size]];
    assert!(cause(&corner(1e-30), &corner(1e30)).contains("singular or not finite"));
}

#[test]
fn a_transform_can_be_a_constant_and_be_stored_as_rows() {
    const ROWS: [[f32; 3]; 2] = InputTransform::mirrored_panel(240.0, 320.0, Rotation::Deg90)
        .then(InputTransform::from_rows([2.0, 0.0, 1.0], [0.0, 3.0, 5.0]))
        .to_rows();
    assert_eq!(ROWS, [[0.0, 2.0, 1.0], [3.0, 0.0, 5.0]]);
    assert_eq!(InputTransform::from_rows(ROWS[0], ROWS[1]).to_rows(), ROWS);
}
