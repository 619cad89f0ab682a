#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Tickwire
{
    public enum ValueKind
    {
        /// <summary>An empty optional, or a field that the server's type lacks.</summary>
        Null, Bool, Int, UInt, Entity, Enum, Real, Text, List, Struct, Map,
    }

    public delegate T ValueReader<T>(Value value);

    /// <summary>
    /// A component, an event or a part of one, in the library's memory. It lasts until its mirror gives
    /// another. A null value reads as the default of any type, and any other mismatch throws.
    /// </summary>
    public readonly unsafe ref struct Value
    {
        private readonly Native.Node* node;
        private readonly ValueLease lease;
        private readonly long generation;

        internal Value(Native.Node* node, ValueLease lease)
        {
            this.node = node;
            this.lease = lease;
            generation = lease.Generation;
        }

        // Every other member asks for this before it looks at the node.
        public ValueKind Kind =>
            node == null ? ValueKind.Null
            : lease.Holds(generation) ? node->Kind
            : throw new InvalidOperationException("a Value lasts only until its mirror gives another, or is disposed of");
        public bool IsNull => Kind == ValueKind.Null;
        /// <summary>Its name in the struct that it is part of.</summary>
        public string? Name => (!IsNull || node != null) && node->Name != null ? Native.Text(node->Name) : null;
        /// <summary>The items of a list or a struct, or the pairs of a map.</summary>
        public int Count => Kind >= ValueKind.List ? (int)node->Count : 0;

        public Value this[int position] =>
            (uint)position < (uint)Count ? new Value(node->Items + position, lease) : throw new IndexOutOfRangeException();

        /// <summary>A struct's field, by its name or a former name. It is null if there is none.</summary>
        public Value this[string name]
        {
            get
            {
                if (!Is(ValueKind.Struct)) return default;
                int most = Encoding.UTF8.GetMaxByteCount(name.Length) + 1;
                Span<byte> utf8 = most <= 1024 ? stackalloc byte[most] : new byte[most];
                utf8[Encoding.UTF8.GetBytes(name, utf8)] = 0;
                fixed (byte* text = utf8) return new Value(Native.tw_member(node, text), lease);
            }
        }

        public bool AsBoolean() => Is(ValueKind.Bool) && node->Integer != 0;
        public sbyte AsSByte() => (sbyte)Integer(sbyte.MinValue, sbyte.MaxValue);
        public byte AsByte() => (byte)Integer(byte.MinValue, byte.MaxValue);
        public short AsInt16() => (short)Integer(short.MinValue, short.MaxValue);
        public ushort AsUInt16() => (ushort)Integer(ushort.MinValue, ushort.MaxValue);
        public int AsInt32() => (int)Integer(int.MinValue, int.MaxValue);
        public uint AsUInt32() => (uint)Integer(uint.MinValue, uint.MaxValue);
        public long AsInt64() => Integer(long.MinValue, long.MaxValue);
        public ulong AsUInt64() => unchecked((ulong)(Kind == ValueKind.UInt ? node->Integer : Integer(0, long.MaxValue)));
        public float AsSingle() => (float)AsDouble();
        public double AsDouble() =>
            Kind == ValueKind.Int ? node->Integer : Kind == ValueKind.UInt ? AsUInt64() : Is(ValueKind.Real) ? node->Real : 0;
        public EntityId AsEntityId() => new EntityId(Is(ValueKind.Entity) ? unchecked((ulong)node->Integer) : 0);
        /// <summary>Bytes that are not UTF-8 become U+FFFD. An enumerator gives its name.</summary>
        public string AsString() =>
            Kind == ValueKind.Enum && node->Text != null ? Native.Text(node->Text) : Encoding.UTF8.GetString(AsBytes());
        /// <summary>A text's bytes, exactly.</summary>
        public ReadOnlySpan<byte> AsBytes() =>
            Is(ValueKind.Text) ? new ReadOnlySpan<byte>(node->Text, (int)node->Count) : default;

        /// <summary>
        /// The table's number for the enumerator's name or former name, or 0 if it has neither. A number without a
        /// name stays as it is.
        /// </summary>
        public long AsEnum(EnumTable table)
        {
            if (!Is(ValueKind.Enum)) return 0;
            if (node->Text == null || table.Enumerators.Length == 0) return node->Integer;
            for (int former = -1; former < node->Count; former++)
            {
                foreach (var (name, number) in table.Enumerators)
                {
                    if (Native.Equal(former < 0 ? node->Text : node->Items[former].Text, name)) return number;
                }
            }
            return 0;
        }

        public Key AsKey() =>
            Kind == ValueKind.List ? Key.Tuple(AsArray(Count, item => item.AsKey()))
            : Kind == ValueKind.Int ? AsInt64()
            : IsNull ? default(Key) : AsString();

        public T As<T>() where T : IValue, new()
        {
            // `new T()` of a struct would allocate on Mono.
            T result = default(T) ?? new T();
            result.Read(this);
            return result;
        }

        public T? AsNullable<T>(ValueReader<T> read) where T : struct => IsNull ? (T?)null : read(this);
        public T? AsOptional<T>(ValueReader<T> read) where T : class => IsNull ? null : read(this);

        public List<T> AsList<T>(ValueReader<T> read)
        {
            var list = new List<T>(ItemCount());
            for (int i = 0; i < Count; i++) list.Add(read(this[i]));
            return list;
        }

        /// <summary>Items that the value lacks are defaults.</summary>
        public T[] AsArray<T>(int length, ValueReader<T> read)
        {
            var array = new T[length];
            for (int i = 0; i < length; i++) array[i] = read(ItemOrNull(i));
            return array;
        }

        public Dictionary<TKey, T> AsDictionary<TKey, T>(ValueReader<TKey> readKey, ValueReader<T> read) where TKey : notnull
        {
            var dictionary = new Dictionary<TKey, T>(ItemCount());
            for (int i = 0; i < Count; i++) dictionary[readKey(this[i][0])] = read(this[i][1]);
            return dictionary;
        }

        public Value ItemOrNull(int position) => position < ItemCount() ? this[position] : default;

        private int ItemCount() => Kind == ValueKind.Map || Is(ValueKind.List) ? Count : 0;

        private long Integer(long least, long most)
        {
            if (Kind != ValueKind.UInt && Kind != ValueKind.Enum && !Is(ValueKind.Int)) return 0;
            long number = node->Integer;
            bool wrapped = Kind == ValueKind.UInt && number < 0;
            return !wrapped && number >= least && number <= most ? number : throw Mismatch($"is not from {least} to {most}");
        }

        private bool Is(ValueKind kind) => Kind == kind || (IsNull ? false : throw Mismatch($"is {Kind}, and not {kind}"));

        private TickwireException Mismatch(string what) =>
            new TickwireException((Name is string name ? $"field \"{name}\" " : "the value ") + what);
    }
}
