//! Polynomials over the integers. An operation whose numbers or result would be too large gives `None`.

use num_integer::Integer;

/// An integer unknown. Zero is not one.
pub(super) type Unknown = u8;

/// A product of unknowns, the newest first, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Monomial([Unknown; 4]);

impl Monomial {
    pub const ONE: Self = Self([0; 4]);

    pub fn of(unknown: Unknown) -> Self {
        Self([unknown, 0, 0, 0])
    }

    pub fn factors(&self) -> &[Unknown] {
        &self.0[..self.degree()]
    }

    pub fn degree(&self) -> usize {
        self.0.iter().filter(|&&factor| factor != 0).count()
    }

    pub fn times(mut self, other: Self) -> Option<Self> {
        let degree = self.degree();
        self.0.get_mut(degree..degree + other.degree())?.copy_from_slice(other.factors());
        self.0.sort_unstable_by(|a, b| b.cmp(a));
        Some(self)
    }

    /// The quotient, if `unknown` is a factor.
    pub fn without(mut self, unknown: Unknown) -> Option<Self> {
        let place = self.0.iter().position(|&factor| factor == unknown)?;
        self.0[place] = 0;
        self.0[place..].rotate_left(1);
        Some(self)
    }
}

const MAX_PARTS: usize = 48;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    /// In order, without [`Monomial::ONE`]. No coefficient is zero or the least `i128`.
    pub parts: Vec<(Monomial, i128)>,
    pub constant: i128,
}

impl From<i128> for Sum {
    fn from(constant: i128) -> Self {
        Self { parts: Vec::new(), constant }
    }
}

impl From<Monomial> for Sum {
    fn from(monomial: Monomial) -> Self {
        if monomial == Monomial::ONE { 1.into() } else { Self { parts: vec![(monomial, 1)], constant: 0 } }
    }
}

impl Sum {
    /// `j * a + k * b`.
    pub fn combine(j: i128, a: &Self, k: i128, b: &Self) -> Option<Self> {
        let mix =
            |x: i128, y: i128| x.checked_mul(j)?.checked_add(y.checked_mul(k)?).filter(|&z| z != i128::MIN);
        let mut parts = Vec::with_capacity(a.parts.len() + b.parts.len());
        let (mut left, mut right) = (a.parts.iter().peekable(), b.parts.iter().peekable());
        while let Some(monomial) = [left.peek(), right.peek()].into_iter().flatten().map(|part| part.0).min()
        {
            let [x, y] = [&mut left, &mut right]
                .map(|side| side.next_if(|part| part.0 == monomial).map_or(0, |part| part.1));
            parts.extend(Some((monomial, mix(x, y)?)).filter(|part| part.1 != 0));
        }
        (parts.len() <= MAX_PARTS).then_some(Self { parts, constant: mix(a.constant, b.constant)? })
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i128, other: &Self) -> Option<Self> {
        Self::combine(1, self, factor, other)
    }

    /// `factor * self + offset`.
    pub fn affine(&self, factor: i128, offset: i128) -> Option<Self> {
        Self::combine(factor, self, offset, &1.into())
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        self.parts.iter().try_fold(other.affine(self.constant, 0)?, |product, &(monomial, coefficient)| {
            let shifted = other.parts.iter().map(|&(own, k)| Some((own.times(monomial)?, k)));
            let mut parts: Vec<(Monomial, i128)> = shifted.collect::<Option<_>>()?;
            parts.extend((other.constant != 0).then_some((monomial, other.constant)));
            parts.sort_unstable();
            product.plus(coefficient, &Self { parts, constant: 0 })
        })
    }

    pub fn mentions(&self, unknown: Unknown) -> bool {
        self.parts.iter().any(|part| part.0.0.contains(&unknown))
    }

    pub fn is_linear(&self) -> bool {
        self.parts.iter().all(|part| part.0.degree() == 1)
    }

    pub fn coefficient(&self, monomial: Monomial) -> i128 {
        self.parts.iter().find(|part| part.0 == monomial).map_or(0, |part| part.1)
    }

    /// The quotient and the remainder on division by an unknown.
    pub fn divided(&self, unknown: Unknown) -> (Self, Self) {
        let (mut quotient, mut rest) = (Self::default(), Self::from(self.constant));
        for &(monomial, coefficient) in &self.parts {
            match monomial.without(unknown) {
                Some(Monomial::ONE) => quotient.constant = coefficient,
                Some(others) => quotient.parts.push((others, coefficient)),
                None => rest.parts.push((monomial, coefficient)),
            }
        }
        quotient.parts.sort_unstable();
        (quotient, rest)
    }

    /// `value`, which must not mention `unknown`, in its place.
    pub fn with(&self, unknown: Unknown, value: &Self) -> Option<Self> {
        if !self.mentions(unknown) {
            return Some(self.clone());
        }
        let (quotient, rest) = self.divided(unknown);
        rest.plus(1, &quotient.with(unknown, value)?.times(value)?)
    }

    /// Divides by the common factor of the coefficients, rounding the constant down. That keeps the
    /// integer solutions of `self >= 0`. Returns whether nothing was rounded.
    pub fn tighten(&mut self) -> bool {
        if self.parts.is_empty() || self.parts.iter().any(|part| part.1.abs() == 1) {
            return true;
        }
        let common = self.parts.iter().fold(0, |common, part| part.1.gcd(&common));
        self.parts.iter_mut().for_each(|part| part.1 /= common);
        let exact = self.constant % common == 0;
        self.constant = self.constant.div_euclid(common);
        exact
    }
}
