#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Tickwire
{
    /// <summary>
    /// A uid, a tag or a relation's tag: a text, a number or a tuple of keys. The first two convert to it.
    /// </summary>
    public readonly struct Key : IEquatable<Key>
    {
        private Key(string? text, long? number, Key[]? items) => (Text, Number, Items) = (text, number, items);

        /// <summary>One of these three is set.</summary>
        public string? Text { get; }
        public long? Number { get; }
        public IReadOnlyList<Key>? Items { get; }

        public static implicit operator Key(string text) => new Key(text, null, null);
        public static implicit operator Key(long number) => new Key(null, number, null);
        public static Key Tuple(params Key[] items) => new Key(null, null, (Key[])items.Clone());

        public static bool operator ==(Key a, Key b) => a.Equals(b);
        public static bool operator !=(Key a, Key b) => !a.Equals(b);
        public bool Equals(Key other) =>
            Items != null && other.Items != null
                ? Items.SequenceEqual(other.Items)
                : Text == other.Text && Number == other.Number && Items == other.Items;
        public override bool Equals(object? other) => other is Key key && Equals(key);
        public override int GetHashCode() =>
            Items?.Aggregate(0, (hash, item) => HashCode.Combine(hash, item)) ?? HashCode.Combine(Text, Number);
        public override string ToString() =>
            Items != null ? $"({string.Join(", ", Items)})" : Text ?? Number?.ToString(CultureInfo.InvariantCulture) ?? "";
    }
}
