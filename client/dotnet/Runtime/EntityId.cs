#nullable enable
using System;
using System.Globalization;

namespace Tickwire
{
    /// <summary>Names an entity. The default names none, and no id is ever used twice.</summary>
    public readonly struct EntityId : IEquatable<EntityId>, IComparable<EntityId>
    {
        /// <summary>The entity that holds a game's variables.</summary>
        public static readonly EntityId Global = new EntityId(1UL << 32);

        public EntityId(ulong value) => Value = value;

        public ulong Value { get; }
        public bool IsNull => Value == 0;

        public static bool operator ==(EntityId a, EntityId b) => a.Value == b.Value;
        public static bool operator !=(EntityId a, EntityId b) => a.Value != b.Value;
        public bool Equals(EntityId other) => this == other;
        public override bool Equals(object? other) => other is EntityId id && this == id;
        public override int GetHashCode() => Value.GetHashCode();
        public int CompareTo(EntityId other) => Value.CompareTo(other.Value);
        public override string ToString() => Value.ToString(CultureInfo.InvariantCulture);
    }
}
